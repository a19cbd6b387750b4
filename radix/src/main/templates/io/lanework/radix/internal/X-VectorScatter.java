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
    public void flush(CombiningWriter writer, int count) {
        MemorySegment buffers = Segments.pin(writer.buffers);
        MemorySegment outKeys = Segments.pin(writer.out.keys());
        // #if payload=4,8
        MemorySegment outPayloads = Segments.pin(writer.out.payloads());
        // #end
        for (int buffer = 0; buffer < count; buffer++) {
            long slot = writer.queuedBuffers[buffer];
            long at = writer.queuedTargets[buffer];
            for (int i = 0; i < CombiningWriter.CAPACITY; i += LANES) {
                // #if payload=0
                $store(outKeys, at + i, $load(buffers, slot + i));
                // #else
                $Slot$Vector low = $load$Slot$(buffers, 2 * (slot + i));
                $Slot$Vector high = $load$Slot$(buffers, 2 * (slot + i) + LANES);
                // #if Slot=Int
                $store(outKeys, at + i, EVEN.selectFrom(low, high));
                $store(outPayloads, at + i, ODD.selectFrom(low, high));
                // #else
                $storeWide(outKeys, at + i, EVEN.selectFrom(low, high));
                $storeWide$Payload$(outPayloads, at + i, ODD.selectFrom(low, high));
                // #end
                // #end
            }
        }
    }
}
