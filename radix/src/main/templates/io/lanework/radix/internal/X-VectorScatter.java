// #variants type=int,long payload=0,4,8
package io.lanework.radix.internal;

import io.lanework.kernels.internal.key.TupleBatch;
import io.lanework.kernels.internal.key.Tuples;

/** The vector {@link ScatterKernel} for $type$ keys with $payload$ bytes of payload. */
final class Vector$Type$Scatter$payload$ extends $Type$Scatter$payload$ {
    private static final int LANES = Species.$SLOT$S.length();
    // #if payload=4,8
    private static final $Slot$Vector IOTA = $Slot$Vector.zero(Species.$SLOT$S).addIndex(1);

    // For lanes a0 a1 ... and b0 b1 ...: ZIP_LOW and ZIP_HIGH give a0 b0 a1 b1 ..., and EVEN and ODD undo that.
    private static final $Slot$Vector ZIP_LOW = IOTA.and(1).mul(LANES).add(IOTA.div(2));
    private static final $Slot$Vector ZIP_HIGH = ZIP_LOW.add(LANES / 2);
    private static final $Slot$Vector EVEN = IOTA.mul(2);
    private static final $Slot$Vector ODD = EVEN.add(1);

    @Override
    public void pack(TupleBatch batch, int from, long[] packed) {
        MemorySegment keys = Segments.asNative(batch.keys);
        MemorySegment payloads = Segments.asNative(batch.payloads);
        long firstKey = batch.firstKey;
        long firstPayload = batch.firstPayload;
        int i = from;
        for (int last = batch.size - LANES; i <= last; i += LANES) {
            // #if Slot=Int
            IntVector key = $load(keys, firstKey + i);
            IntVector payload = $load(payloads, firstPayload + i);
            $asLongs(ZIP_LOW.selectFrom(key, payload)).intoArray(packed, i);
            $asLongs(ZIP_HIGH.selectFrom(key, payload)).intoArray(packed, i + LANES / 2);
            // #else
            LongVector key = $loadWide(keys, firstKey + i);
            LongVector payload = $loadWide$Payload$(payloads, firstPayload + i);
            ZIP_LOW.selectFrom(key, payload).intoArray(packed, 2 * i);
            ZIP_HIGH.selectFrom(key, payload).intoArray(packed, 2 * i + LANES);
            // #end
        }
        super.pack(batch, i, packed);
    }

    // #end

    /** A last, overlapping vector stands in for a scalar tail. */
    @Override
    public void flush(MemorySegment buffers, int firstSlot, int count, Tuples out, int at) {
        if (count < LANES) {
            super.flush(buffers, firstSlot, count, out, at);
            return;
        }
        $asNative(buffers);
        MemorySegment keys = Segments.asNative(out.keys());
        // #if payload=4,8
        MemorySegment payloads = Segments.asNative(out.payloads());
        // #end
        for (int next = 0; next < count; next += LANES) {
            long i = Math.min(next, count - LANES);
            // #if payload=0
            $store(keys, at + i, $load(buffers, firstSlot + i));
            // #else
            $Slot$Vector low = $load$Slot$(buffers, 2 * (firstSlot + i));
            $Slot$Vector high = $load$Slot$(buffers, 2 * (firstSlot + i) + LANES);
            // #if Slot=Int
            $store(keys, at + i, EVEN.selectFrom(low, high));
            $store(payloads, at + i, ODD.selectFrom(low, high));
            // #else
            $storeWide(keys, at + i, EVEN.selectFrom(low, high));
            $storeWide$Payload$(payloads, at + i, ODD.selectFrom(low, high));
            // #end
            // #end
        }
    }
}
