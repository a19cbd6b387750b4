// #variants type=int,long payload=0,4,8
package io.lanework.radix.internal;

import io.lanework.kernels.internal.simd.Need;
import io.lanework.kernels.internal.simd.Twins;

/** The scalar {@link ScatterKernel} for $type$ keys with $payload$ bytes of payload. */
class $Type$Scatter$payload$ implements ScatterKernel {
    static final Twins<ScatterKernel> TWINS = new Twins<>(
            "$type$ scatter with $payload$ bytes",
            new $Type$Scatter$payload$(),
            () -> new Vector$Type$Scatter$payload$(),
            ScatterKernel::drill,
            Need.$SLOT$_SHUFFLES);

    @Override
    public final void scatter(Batch batch, int[] digits, int[] cursors, Tuples out) {
        MemorySegment keys = Segments.pin(batch.keys);
        MemorySegment outKeys = Segments.pin(out.keys());
        long firstKey = batch.firstKey;
        // #if payload=4,8
        MemorySegment payloads = Segments.pin(batch.payloads);
        MemorySegment outPayloads = Segments.pin(out.payloads());
        long firstPayload = batch.firstPayload;
        // #end
        for (int i = 0, count = batch.size; i < count; i++) {
            int at = cursors[digits[i]]++;
            $set(outKeys, at, $get(keys, firstKey + i));
            // #if payload=4,8
            $set$Payload$(outPayloads, at, $get$Payload$(payloads, firstPayload + i));
            // #end
        }
    }

    @Override
    public final int buffer(Batch batch, int[] digits, int from, CombiningWriter writer) {
        MemorySegment keys = Segments.pin(batch.keys);
        MemorySegment buffers = Segments.pin(writer.buffers);
        long firstKey = batch.firstKey;
        // #if payload=4,8
        MemorySegment payloads = Segments.pin(batch.payloads);
        long firstPayload = batch.firstPayload;
        // #end
        int[] slots = writer.slots;
        int count = batch.size;
        for (int i = from; i < count; i++) {
            int digit = digits[i];
            int slot = slots[digit]++;
            // #if payload=0
            $set(buffers, slot, $get(keys, firstKey + i));
            // #else
            $set$Slot$(buffers, 2L * slot, $get(keys, firstKey + i));
            $set$Slot$(buffers, 2L * slot + 1, $get$Payload$(payloads, firstPayload + i));
            // #end
            if ((slot + 1 & CombiningWriter.CAPACITY - 1) == 0) {
                int place = writer.queued++;
                slots[digit] = writer.queuedBuffers[place];
                writer.queuedBuffers[place] = slot & -CombiningWriter.CAPACITY;
                writer.queuedTargets[place] = digit;
                if (place == CombiningWriter.QUEUE - 1) {
                    return i + 1;
                }
            }
        }
        return count;
    }

    @Override
    public void flush(CombiningWriter writer, int count) {
        for (int i = 0; i < count; i++) {
            drain(
                    writer.buffers,
                    writer.queuedBuffers[i],
                    CombiningWriter.CAPACITY,
                    writer.out,
                    writer.queuedTargets[i]);
        }
    }

    @Override
    public final void drain(MemorySegment buffers, int firstSlot, int count, Tuples out, int at) {
        $pin(buffers);
        MemorySegment outKeys = Segments.pin(out.keys());
        // #if payload=4,8
        MemorySegment outPayloads = Segments.pin(out.payloads());
        // #end
        for (int i = 0; i < count; i++) {
            // #if payload=0
            $set(outKeys, at + i, $get(buffers, firstSlot + i));
            // #else
            // A key or payload narrower than its half of the slot is the low end of that half.
            long slot = (firstSlot + i) * 2L * $slotBytes$;
            $set(outKeys, at + i, buffers.get(Segments.$TYPE$, slot));
            $set$Payload$(outPayloads, at + i, buffers.get(Segments.$PAYLOAD$, slot + $slotBytes$));
            // #end
        }
    }
}
