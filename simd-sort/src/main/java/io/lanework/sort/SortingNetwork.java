package io.lanework.sort;

import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.exec.Arguments;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.sort.internal.BlockSort;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Batcher's bitonic network for a fixed number of keys: its comparisons as data, and a kernel that sorts many blocks of
 * that size. A network is not stable, and takes no payloads.
 */
public final class SortingNetwork {
    private static final int LARGEST = 256;

    /**
     * A comparison that leaves the lesser of two keys at index {@code low}, and the greater at {@code high}.
     *
     * @param low an index in the block
     * @param high a greater index
     */
    public record Exchange(int low, int high) {}

    private final int size;

    private SortingNetwork(int size) {
        this.size = size;
    }

    /** {@return the network for {@code size} keys, a power of two from 2 to 256} */
    public static SortingNetwork ofSize(int size) {
        if (Long.bitCount(Arguments.inRange("size", size, 2, LARGEST)) != 1) {
            throw new IllegalArgumentException("size is " + size + ", but must be a power of two; pad each block to "
                    + 2 * Integer.highestOneBit(size) + " with the greatest key");
        }
        return new SortingNetwork(size);
    }

    /** {@return the number of keys in a block} */
    public int size() {
        return size;
    }

    /**
     * {@return the stages, first to last} Each touches every index once, so its exchanges may run in any order or at once.
     * Without the exchanges that reach index n or beyond, they sort n keys.
     */
    public List<List<Exchange>> stages() {
        List<List<Exchange>> stages = new ArrayList<>();
        for (int run = 1; run < size; run *= 2) {
            stages.add(stage(2 * run - 1)); // each run against its neighbour, reversed
            for (int distance = run / 2; distance > 0; distance /= 2) {
                stages.add(stage(distance));
            }
        }
        return List.copyOf(stages);
    }

    private List<Exchange> stage(int differingBits) {
        return IntStream.range(0, size)
                .filter(low -> low < (low ^ differingBits))
                .mapToObj(low -> new Exchange(low, low ^ differingBits))
                .toList();
    }

    /** Sorts each block of {@link #size} neighbouring keys in ascending order, on the calling thread. */
    public void sortBlocks(Entries entries) {
        sortBlocks(entries, SortOrder.ASCENDING, Workspace.temporary());
    }

    /**
     * Sorts each block of {@link #size} neighbouring keys, on the workspace's threads. The result is that of the stages.
     * On the way, the kernel saves comparisons where a smaller network is known, and splits a block that does not fit
     * in sixteen registers as a quicksort would.
     *
     * @param entries whole blocks of bare keys
     */
    public void sortBlocks(Entries entries, SortOrder order, Workspace workspace) {
        try (Operation operation = Operation.begin(workspace)) {
            Entries.open(entries, operation);
            if (entries.payloadWidth > 0) {
                throw new IllegalArgumentException(
                        "entries are " + entries + ", but a network takes no payloads; use Sorts.sort");
            }
            if (entries.size() % size != 0) {
                throw new IllegalArgumentException("entries are " + entries + ", which is no multiple of " + size
                        + "; slice them to whole blocks");
            }
            new BlockSort(size, entries.keyWidth(), SortOrder.code(order, entries.type), operation).sort(entries.keys);
        }
    }

    @Override
    public String toString() {
        return "bitonic network for " + size + " keys";
    }
}
