// #variants type=int,long payload=0,4,8
package io.lanework.radix.internal;

/** The vector {@link ScatterKernel} for $type$ keys with $payload$ bytes of payload. */
final class Vector$Type$Scatter$payload$ extends $Type$Scatter$payload$ {
    private static final int LANES = Species.$SLOT$S.length();
    // #if payload=4,8
    private static final $Slot$Vector EVEN = $Slot$Vector.zero(Species.$SLOT$S).addIndex(2);
    private static final $Slot$Vector ODD = EVEN.add(1);
    // #end

    @Override
    public void flush(MemorySegment buffers, Lines lines, Tuples out) {
        $pin(buffers);
        MemorySegment keys = Segments.pin(out.keys());
        // #if payload=4,8
        MemorySegment payloads = Segments.pin(out.payloads());
        // #end
        int[] slots = lines.slots;
        int[] targets = lines.targets;
        for (int i = 0, end = lines.count * Lines.TUPLES; i < end; i += LANES) {
            int line = i >>> Integer.numberOfTrailingZeros(Lines.TUPLES);
            long slot = (long) slots[line] + (i & Lines.TUPLES - 1);
            long at = (long) targets[line] + (i & Lines.TUPLES - 1);
            // #if payload=0
            $store(keys, at, $load(buffers, slot));
            // #else
            $Slot$Vector low = $load$Slot$(buffers, 2 * slot);
            $Slot$Vector high = $load$Slot$(buffers, 2 * slot + LANES);
            // #if Slot=Int
            $store(keys, at, EVEN.selectFrom(low, high));
            $store(payloads, at, ODD.selectFrom(low, high));
            // #else
            $storeWide(keys, at, EVEN.selectFrom(low, high));
            $storeWide$Payload$(payloads, at, ODD.selectFrom(low, high));
            // #end
            // #end
        }
    }
}
