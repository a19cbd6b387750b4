package io.lanework.radix.internal;

import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.Tuples;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;

/** Room for partitions of unknown size: each grows by blocks, which are taken from the output in turn. */
final class BlockLists {
    private static final int LATCHES = 64;

    private final int partitions;
    private final int blockRows;
    private final Operation operation;
    private final AtomicInteger taken = new AtomicInteger();
    private final Object[] latches = new Object[LATCHES];

    /** For each list and partition, the place of the next tuple. At the edge of a block, that needs a new one. */
    private final int[][] tails;

    /** For each block, its partition; which {@link #read} replaces by its extent. */
    private final MemorySegment owners;

    BlockLists(int rows, int partitions, int lists, Operation operation) {
        this.partitions = partitions;
        this.operation = operation;
        blockRows = blockRows(rows, partitions, lists);
        tails = new int[lists][partitions];
        owners = operation.memory.allocate(room(rows, partitions, lists) / blockRows * Integer.BYTES);
        Arrays.setAll(latches, _ -> new Object());
    }

    /** Large, so that a partition has few pieces; but the unfilled ends waste at most an eighth. */
    private static int blockRows(int rows, int partitions, int lists) {
        return Math.clamp(Integer.highestOneBit(rows / partitions / lists / 8), 16, 4096);
    }

    static long room(int rows, int partitions, int lists) {
        return rows + (long) blockRows(rows, partitions, lists) * partitions * lists;
    }

    /** The list that one worker has to itself. */
    OutputAllocator own(int list) {
        int[] next = tails[list];
        return (partition, count) -> claim(next, partition, count);
    }

    /** The only list, for all workers. */
    OutputAllocator shared() {
        return (partition, count) -> {
            synchronized (latches[partition % LATCHES]) {
                return claim(tails[0], partition, count);
            }
        };
    }

    private long claim(int[] next, int partition, int count) {
        int place = next[partition];
        if ((place & (blockRows - 1)) == 0) {
            int block = taken.getAndIncrement();
            Segments.asNative(owners).setAtIndex(Segments.INT, block, partition);
            place = block * blockRows;
        }
        int granted = Math.min(count, blockRows - (place & (blockRows - 1)));
        next[partition] = place + granted;
        return OutputAllocator.granted(place, granted);
    }

    /** Sorts the blocks by partition, once all are written. */
    Partitions read(Tuples out) {
        MemorySegment ofBlock = Segments.asNative(owners);
        int blocks = taken.get();
        int[] firsts = new int[partitions + 1];
        for (int block = 0; block < blocks; block++) {
            firsts[ofBlock.getAtIndex(Segments.INT, block) + 1]++;
        }
        for (int partition = 0; partition < partitions; partition++) {
            firsts[partition + 1] += firsts[partition];
        }

        Extents extents = new Extents(out, blocks, operation);
        int[] next = firsts.clone();
        for (int block = 0; block < blocks; block++) {
            int extent = next[ofBlock.getAtIndex(Segments.INT, block)]++;
            extents.set(extent, block * blockRows, blockRows);
            NativeMemory.setInt(ofBlock, 4L * block, extent);
        }

        // Only the last block of a list may not be full.
        for (int[] list : tails) {
            for (int tail : list) {
                int filled = tail & (blockRows - 1);
                if (filled > 0) {
                    extents.set(NativeMemory.getInt(ofBlock, 4L * (tail / blockRows)), tail - filled, filled);
                }
            }
        }
        return extents.seal(firsts);
    }
}
