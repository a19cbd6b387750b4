// #variants type=int,long payload=0,4,8
package io.lanework.radix.internal;

import io.lanework.kernels.internal.simd.Need;
import io.lanework.kernels.internal.simd.Twins;

/**
 * The scalar {@link ScatterKernel} for $type$ keys with $payload$ bytes of payload. A key or payload that is narrower than
 * its half of a slot is the low end of that half.
 */
class $Type$Scatter$payload$ implements ScatterKernel {
    static final Twins<ScatterKernel> TWINS = new Twins<>(
            "$type$ scatter with $payload$ bytes",
            new $Type$Scatter$payload$(),
            () -> new Vector$Type$Scatter$payload$(),
            ScatterKernel::drill,
            Need.$SLOT$_SHUFFLES);

    @Override
    public final void scatter(Batch batch, int[] places, Tuples out) {
        $Type$DigitKernel.scatter(batch.keys, batch.firstKey, batch.size, places, out.keys());
        // #if payload=4,8
        $Payload$DigitKernel.scatter(batch.payloads, batch.firstPayload, batch.size, places, out.payloads());
        // #end
    }

    @Override
    public final void buffer(Batch batch, int[] slots, int from, int to, MemorySegment buffers) {
        $pin(buffers);
        MemorySegment keys = Segments.pin(batch.keys);
        long firstKey = batch.firstKey;
        // #if payload=4,8
        MemorySegment payloads = Segments.pin(batch.payloads);
        long firstPayload = batch.firstPayload;
        // #end
        for (int i = from; i < to; i++) {
            $type$ key = $get(keys, firstKey + i);
            // #if payload=0
            $set(buffers, slots[i], key);
            // #else
            long payload = $get$Payload$(payloads, firstPayload + i);
            // #if Slot=Int
            $setLong(buffers, slots[i], Integer.toUnsignedLong(key) | payload << Integer.SIZE);
            // #else
            long half = 2L * slots[i];
            $setLong(buffers, half, key);
            $setLong(buffers, half + 1, payload);
            // #end
            // #end
        }
    }

    @Override
    public final void fetch(Lines lines, Tuples out) {
        MemorySegment keys = Segments.pin(out.keys());
        // #if payload=4,8
        MemorySegment payloads = Segments.pin(out.payloads());
        // #end
        int[] targets = lines.targets;
        int sum = 0;
        for (int line = 0, count = lines.count; line < count; line++) {
            long at = targets[line];
            sum += $getInt(keys, at * ($bytes$ / 4));
            // #if type=long
            sum += $getInt(keys, 2 * at + Lines.TUPLES);
            // #end
            // #if payload=4,8
            sum += $getInt(payloads, at * ($payload$ / 4));
            // #end
            // #if payload=8
            sum += $getInt(payloads, 2 * at + Lines.TUPLES);
            // #end
        }
        lines.fetched = sum;
    }

    @Override
    public void flush(MemorySegment buffers, Lines lines, Tuples out) {
        for (int line = 0; line < lines.count; line++) {
            drain(buffers, lines.slots[line], Lines.TUPLES, out, lines.targets[line]);
        }
    }

    @Override
    public final void drain(MemorySegment buffers, int firstSlot, int count, Tuples out, int at) {
        $pin(buffers);
        MemorySegment keys = Segments.pin(out.keys());
        // #if payload=4,8
        MemorySegment payloads = Segments.pin(out.payloads());
        // #end
        for (int i = 0; i < count; i++) {
            // #if payload=0
            $set(keys, at + i, $get(buffers, firstSlot + i));
            // #else
            long slot = (firstSlot + i) * 2L * $slotBytes$;
            $set(keys, at + i, buffers.get(Segments.$TYPE$, slot));
            $set$Payload$(payloads, at + i, buffers.get(Segments.$PAYLOAD$, slot + $slotBytes$));
            // #end
        }
    }

    @Override
    public final int insert(Tuples tuples, int from, int next, int to, long base, int reach) {
        MemorySegment keys = Segments.pin(tuples.keys());
        // #if payload=4,8
        MemorySegment payloads = Segments.pin(tuples.payloads());
        // #end
        $type$ bias = $narrow$base + $Box$.MIN_VALUE; // makes the comparison a signed one
        for (int i = next; i < to; i++) {
            $type$ key = $get(keys, i);
            if ($get(keys, i - 1) - bias <= key - bias) {
                continue;
            }
            if (i - from > reach && $get(keys, i - reach - 1) - bias > key - bias) {
                return i;
            }
            // #if payload=4,8
            var payload = $get$Payload$(payloads, i);
            // #end
            int at = i;
            do {
                $set(keys, at, $get(keys, at - 1));
                // #if payload=4,8
                $set$Payload$(payloads, at, $get$Payload$(payloads, at - 1));
                // #end
                at--;
            } while (at > from && $get(keys, at - 1) - bias > key - bias);
            $set(keys, at, key);
            // #if payload=4,8
            $set$Payload$(payloads, at, payload);
            // #end
        }
        return to;
    }
}
