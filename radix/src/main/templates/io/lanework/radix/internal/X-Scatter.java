// #variants type=int,long payload=0,4,8
package io.lanework.radix.internal;

import io.lanework.kernels.internal.jit.CpuFeature;
import io.lanework.kernels.internal.jit.KernelDispatch;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.jit.Unchecked;
import io.lanework.kernels.internal.key.TupleBatch;
import io.lanework.kernels.internal.key.Tuples;
import java.lang.foreign.MemorySegment;

/** The scalar {@link ScatterKernel} for $type$ keys with $payload$ bytes of payload. */
class $Type$Scatter$payload$ implements ScatterKernel {
    static final KernelDispatch<ScatterKernel> DISPATCH = new KernelDispatch<>(
            "$type$ scatter with $payload$ bytes",
            new $Type$Scatter$payload$(),
            () -> new Vector$Type$Scatter$payload$(),
            ScatterKernel::warmUp,
            // #if payload=4,8
            CpuFeature.TWO_VECTOR_SHUFFLES,
            // #end
            CpuFeature.$SLOT$_SHUFFLES);

    @Override
    public final void scatter(TupleBatch batch, int[] digits, int[] cursors, Tuples out) {
        DigitKernel.claim(digits, batch.size, cursors);
        $Type$DigitKernel.scatter(batch.keys, batch.firstKey, batch.size, digits, out.keys());
        // #if payload=4,8
        $Payload$DigitKernel.scatter(batch.payloads, batch.firstPayload, batch.size, digits, out.payloads());
        // #end
    }

    @Override
    public void pack(TupleBatch batch, int from, long[] packed) {
        // #if payload=4,8
        MemorySegment keys = Segments.asNative(batch.keys);
        MemorySegment payloads = Segments.asNative(batch.payloads);
        long firstKey = batch.firstKey;
        long firstPayload = batch.firstPayload;
        for (int i = from, count = batch.size; i < count; i++) {
            $type$ key = $get(keys, firstKey + i);
            long payload = $get$Payload$(payloads, firstPayload + i);
            // #if Slot=Int
            packed[i] = Integer.toUnsignedLong(key) | (payload << Integer.SIZE);
            // #else
            packed[2 * i] = key;
            packed[2 * i + 1] = payload;
            // #end
        }
        // #end
    }

    @Override
    public final int buffer(TupleBatch batch, int[] digits, int from, WriteCombiningWriter writer) {
        $standAlone();
        MemorySegment buffers = Segments.asNative(writer.buffers);
        // #if payload=0
        MemorySegment keys = Segments.asNative(batch.keys);
        long firstKey = batch.firstKey;
        // #else
        long[] packed = writer.packed;
        // #end
        long base = writer.base;
        int[] fills = writer.fills;
        int last = writer.capacity - 1;
        for (int i = from, count = batch.size; i < count; i++) {
            int place = fills[digits[i]]++;
            long slot = Integer.toUnsignedLong(place);
            // #if payload=0
            Unchecked.set$Type$(buffers, base, slot * $bytes$, $get(keys, firstKey + i));
            // #else
            // #if Slot=Int
            Unchecked.setLong(buffers, base, slot * 8, packed[i]);
            // #else
            Unchecked.setLong(buffers, base, slot * 16, packed[2 * i]);
            Unchecked.setLong(buffers, base, slot * 16 + 8, packed[2 * i + 1]);
            // #end
            // #end
            if ((place & last) == last) {
                return i;
            }
        }
        return -1;
    }

    @Override
    public void flush(MemorySegment buffers, int firstSlot, int count, Tuples out, int at) {
        $asNative(buffers);
        MemorySegment keys = Segments.asNative(out.keys());
        // #if payload=4,8
        MemorySegment payloads = Segments.asNative(out.payloads());
        // #end
        for (int i = 0; i < count; i++) {
            // #if payload=0
            $set(keys, at + i, $get(buffers, firstSlot + i));
            // #else
            long slot = (firstSlot + i) * 2L * $slotBytes$;
            $set(keys, at + i, NativeMemory.get$Type$(buffers, slot));
            $set$Payload$(payloads, at + i, NativeMemory.get$Payload$(buffers, slot + $slotBytes$));
            // #end
        }
    }

    @Override
    public final int insert(Tuples tuples, int next, int to, int reach) {
        MemorySegment keys = Segments.asNative(tuples.keys());
        // #if payload=4,8
        MemorySegment payloads = Segments.asNative(tuples.payloads());
        // #end
        for (int i = next; i < to; i++) {
            $type$ key = $get(keys, i);
            if ($get(keys, i - 1) <= key) {
                continue;
            }
            if (i > reach && $get(keys, i - reach - 1) > key) {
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
            } while (at > 0 && $get(keys, at - 1) > key);
            $set(keys, at, key);
            // #if payload=4,8
            $set$Payload$(payloads, at, payload);
            // #end
        }
        return to;
    }
}
