// #variants type=int,long path=Scalar,Vector
package io.lanework.hash.internal.scheme;

import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.jit.CpuFeature;
import io.lanework.kernels.internal.jit.KernelDispatch;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.jit.Species;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import jdk.incubator.vector.VectorSpecies;

/** A {@link BucketKernel} for $type$ keys. The twins differ only in how they compare a key with a bucket. */
final class $path$$Type$Buckets implements BucketKernel {
    private static final int SLOTS = BucketKernel.slots($bytes$);
    private static final int VALUES = STATE - SLOTS * Integer.BYTES;
    private static final int FULL = ~SLOTS;
    private static final VarHandle LATCH =
            ValueLayout.JAVA_INT.withOrder(Segments.ORDER).varHandle();

    // #if path=Scalar
    static final KernelDispatch<BucketKernel> DISPATCH = new KernelDispatch<>(
            "$type$ buckets",
            new Scalar$Type$Buckets(),
            () -> new Vector$Type$Buckets(),
            BucketKernel::warmUp,
            CpuFeature.$TYPE$_SHUFFLES);

    /** Returns the first slot that holds {@code key}, or SLOTS. Only the first empty slot can match by accident. */
    private static int slotOf(MemorySegment table, long bucket, $type$ key) {
        $asNative(table);
        int slot = 0;
        while (slot < SLOTS && NativeMemory.get$Type$(table, bucket + slot * $bytes$L) != key) {
            slot++;
        }
        return slot;
    }

    static {
        $define(slotOf, table, bucket, key, slotOf(table, bucket, key));
    }
    // #else
    // #if type=int
    private static final VectorSpecies<Integer> KEYS = Species.BITS == 128 ? Species.INTS : IntVector.SPECIES_256;
    // #else
    private static final VectorSpecies<Long> KEYS = Species.LONGS;
    // #end
    private static final int LANES = KEYS.length();

    // slotOf is the first slot that holds the key, or SLOTS. Lanes past the keys lose to the bit that stands for that.
    static {
        $define(
                equal,
                table,
                bucket,
                key,
                lane,
                $exact(
                                $Vector$,
                                KEYS,
                                $Vector$.fromMemorySegment(KEYS, table, bucket + lane * $bytes$L, Segments.ORDER))
                        .eq(key)
                        .toLong());
        $define(
                slotOf,
                table,
                bucket,
                key,
                Long.numberOfTrailingZeros($equal(table, bucket, key, 0)
                        | (LANES == 2 ? $equal(table, bucket, key, 2) << 2 : 0)
                        | (LANES <= 4 ? $equal(table, bucket, key, 4) << 4 : 0)
                        | (1L << SLOTS)));
    }
    // #end

    @Override
    public boolean find(MemorySegment table, MemorySegment keys, long first, int count, int[] homes, int[] values) {
        findAtHome(table, keys, first, count, homes, values);
        int overflowed = listOverflowed(count, homes, values);
        $asNative(keys);
        for (int j = 0; j < overflowed; j++) {
            int i = homes[j];
            values[i] = findAfter(table, (long) values[i] * BYTES, $get(keys, first + i));
        }
        return Bits.areNonNegative(values, count);
    }

    @Override
    public void findAtHome(MemorySegment table, MemorySegment keys, long first, int count, int[] homes, int[] values) {
        $asNative(table, keys);
        for (int i = 0; i < count; i++) {
            long bucket = (long) homes[i] * BYTES;
            $type$ key = $get(keys, first + i);
            values[i] = NativeMemory.getInt(table, bucket + VALUES + 4L * $slotOf(table, bucket, key));
        }
    }

    /**
     * Lists the keys that must look further at the front of {@code homes}, and leaves the home of each as its value. With
     * no unpredictable branch between them, their cache misses then overlap.
     */
    private static int listOverflowed(int count, int[] homes, int[] values) {
        $standAlone();
        int listed = 0;
        int from = 0;
        // #if path=Vector
        for (; from + Long.SIZE <= count; from += Long.SIZE) {
            long bits = 0;
            for (int lane = 0; lane < Long.SIZE; lane += Species.INTS.length()) {
                bits |= $exact(IntVector, Species.INTS, IntVector.fromArray(Species.INTS, values, from + lane))
                                .eq(OVERFLOWED)
                                .toLong()
                        << lane;
            }
            for (; bits != 0; bits &= bits - 1) {
                int i = from + Long.numberOfTrailingZeros(bits);
                values[i] = homes[i];
                homes[listed++] = i;
            }
        }
        // #end
        for (int i = from; i < count; i++) {
            if (values[i] == OVERFLOWED) {
                values[i] = homes[i];
                homes[listed++] = i;
            }
        }
        return listed;
    }

    private static int findAfter(MemorySegment table, long bucket, $type$ key) {
        $asNative(table);
        int value;
        do {
            bucket = next(table, bucket);
            value = NativeMemory.getInt(table, bucket + VALUES + 4L * $slotOf(table, bucket, key));
        } while (value == OVERFLOWED);
        return value;
    }

    private static long next(MemorySegment table, long bucket) {
        long next = bucket + BYTES;
        return next
                & Bits.maskIfNegative(next - Segments.asNative(table).byteSize()); // wraps to 0 without a rare branch
    }

    static {
        // whenFull is the number of keys added once the home has proved full.
        $define(insertRow, table, bucket, key, values, i, added, whenFull, () -> {
            int value = table.get(Segments.INT, bucket + VALUES + 4L * $slotOf(table, bucket, key));
            int state = table.get(Segments.INT, bucket + STATE);
            if (value >= 0) {
                values[i] = value;
            } else if (state > FULL) {
                table.set(Segments.$TYPE$, bucket + ~state * $bytes$L, key);
                table.set(Segments.INT, bucket + VALUES + ~state * 4L, values[i]);
                table.set(Segments.INT, bucket + STATE, state - 1);
                added++;
            } else {
                added += whenFull;
            }
        });
    }

    @Override
    public int place(
            MemorySegment table, MemorySegment keys, long first, int count, int[] homes, int[] values, int[] states) {
        $asNative(table, keys);
        int added = 0;
        for (int i = 0; i < count; i++) {
            states[i] = 0;
            $type$ key = $get(keys, first + i);
            long bucket = (long) homes[i] * BYTES;
            $insertRow(table, bucket, key, values, i, added, refuse(table, bucket, states, i));
        }
        return added;
    }

    private static int refuse(MemorySegment table, long bucket, int[] states, int i) {
        states[i] = NativeMemory.getInt(Segments.asNative(table), bucket + STATE);
        return 0;
    }

    @Override
    public int insert(MemorySegment table, MemorySegment keys, long first, int count, int[] homes, int[] values) {
        $asNative(table, keys);
        int added = 0;
        for (int i = 0; i < count; i++) {
            $type$ key = $get(keys, first + i);
            long bucket = (long) homes[i] * BYTES;
            $insertRow(table, bucket, key, values, i, added, insertOne(table, bucket, key, values, i));
        }
        return added;
    }

    @Override
    public int insertLatched(
            MemorySegment table, MemorySegment keys, long first, int count, int[] homes, int[] values) {
        $asNative(keys);
        int added = 0;
        for (int i = 0; i < count; i++) {
            added += insertOne(table, (long) homes[i] * BYTES, $get(keys, first + i), values, i);
        }
        return added;
    }

    /**
     * Inserts safely beside other threads, and returns 1 if the key was absent. The slots that a state counts never
     * change, so they are read without the latch; taking the latch fails if a key has come since.
     */
    private static int insertOne(MemorySegment table, long bucket, $type$ key, int[] values, int i) {
        $asNative(table);
        while (true) {
            int state = (int) LATCH.getAcquire(table, bucket + STATE);
            int slot = $slotOf(table, bucket, key);
            if (slot < Math.min(~state, SLOTS)) {
                values[i] = NativeMemory.getInt(table, bucket + VALUES + 4L * slot);
                return 0;
            }
            if (state <= FULL) {
                LATCH.setRelease(table, bucket + STATE, OVERFLOWED);
                bucket = next(table, bucket);
            } else if (state != LATCHED && LATCH.compareAndSet(table, bucket + STATE, state, LATCHED)) {
                table.set(Segments.$TYPE$, bucket + ~state * $bytes$L, key);
                table.set(Segments.INT, bucket + VALUES + ~state * 4L, values[i]);
                LATCH.setRelease(table, bucket + STATE, state - 1);
                return 1;
            }
        }
    }
}
