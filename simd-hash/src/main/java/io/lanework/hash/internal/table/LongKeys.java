package io.lanework.hash.internal.table;

import io.lanework.kernels.internal.jit.CpuFeature;
import io.lanework.kernels.internal.jit.KernelDispatch;
import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.jit.WarmUpData;
import io.lanework.kernels.internal.key.KeyBatch;
import io.lanework.kernels.internal.scan.StringKernel;
import java.lang.foreign.MemorySegment;

/**
 * The kernel that confirms pairs of long strings whose hashes are equal. Nearly always all pairs are equal too, so it
 * gives one answer for a batch and reads every byte. This is the scalar twin.
 */
@SuppressWarnings("ClassInitializationDeadlock") // the subclass is named only in a lambda that runs later
public class LongKeys {
    public static final KernelDispatch<LongKeys> DISPATCH = new KernelDispatch<>(
            "equality of long keys",
            new LongKeys(),
            () -> new VectorLongKeys(),
            LongKeys::warmUp,
            CpuFeature.INT_SHUFFLES);

    /** Strings are compared in steps of so many bytes, of which the last overlaps the one before. */
    static final int STEP = 32;

    LongKeys() {}

    /** Whether the strings of two batches are equal in pairs. Their bounds are loaded, and both memories are native. */
    static boolean areEqual(MemorySegment a, KeyBatch as, MemorySegment b, KeyBatch bs) {
        int count = as.count;
        long[] lengths = as.packed;
        long differences = 0;
        for (int i = 0; i < count; i++) {
            lengths[i] -= as.values[i];
            differences |= lengths[i] ^ (bs.packed[i] - bs.values[i]);
        }
        if (differences != 0 || !DISPATCH.pick(count).areLongOnesEqual(a, as.values, b, bs.values, lengths, count)) {
            return false;
        }
        for (int i = 0; i < count; i++) {
            if (lengths[i] < STEP) {
                differences |=
                        StringKernel.compareAny(a, as.values[i], (int) lengths[i], b, bs.values[i], (int) lengths[i]);
            }
        }
        return differences == 0;
    }

    /** Passes over the strings that are shorter than a step. */
    boolean areLongOnesEqual(
            MemorySegment a, long[] aStarts, MemorySegment b, long[] bStarts, long[] lengths, int count) {
        a = Segments.asNative(a);
        b = Segments.asNative(b);
        long differences = 0;
        for (int i = 0; i < count; i++) {
            for (long left = lengths[i] < STEP ? 0 : lengths[i]; left != 0; left = Math.max(0, left - STEP)) {
                long x = aStarts[i] + Math.max(0, left - STEP);
                long y = bStarts[i] + Math.max(0, left - STEP);
                differences |= (NativeMemory.getLong(a, x) ^ NativeMemory.getLong(b, y))
                        | (NativeMemory.getLong(a, x + 8) ^ NativeMemory.getLong(b, y + 8))
                        | (NativeMemory.getLong(a, x + 16) ^ NativeMemory.getLong(b, y + 16))
                        | (NativeMemory.getLong(a, x + 24) ^ NativeMemory.getLong(b, y + 24));
            }
        }
        return differences == 0;
    }

    private static void warmUp(LongKeys kernel, WarmUpData data, int count) {
        long[] starts = data.longs(0);
        long[] lengths = data.longs(1);
        for (int i = 0; i < count; i++) {
            lengths[i] = 37L * i % 200;
        }
        kernel.areLongOnesEqual(data.random, starts, count % 2 == 0 ? data.random : data.spare, starts, lengths, count);
    }
}
