package io.lanework.hash;

import io.lanework.hash.internal.HashSpec;
import io.lanework.hash.internal.KeyColumns;
import io.lanework.hash.internal.KeyHasher;
import io.lanework.hash.internal.RowHasher;
import io.lanework.kernels.Column;
import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.NativeWindow;
import io.lanework.kernels.internal.exec.Arguments;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * An immutable hash function with its seed, from {@link Hashes}.
 *
 * <p>A row of several columns is hashed as a chain: the hash of each value is the seed for the next. Long columns are
 * shared among the workspace's threads.
 */
public final class Hasher {
    private final String name;
    private final HashSpec spec;
    private final long seed;

    Hasher(String name, HashSpec spec, long seed) {
        this.name = name;
        this.spec = spec;
        this.seed = seed;
    }

    /**
     * {@return this function with another seed}
     *
     * @param seed for a 32-bit function, an int, signed or unsigned
     */
    public Hasher withSeed(long seed) {
        if (byteSize() == Integer.BYTES) {
            Arguments.inRange("the seed of a 32-bit hash", seed, Integer.MIN_VALUE, 0xFFFFFFFFL);
        }
        return new Hasher(name, spec, seed);
    }

    /** {@return the bytes in one hash: 4 if it is an int, 8 if it is a long} */
    public int byteSize() {
        return spec.function().width();
    }

    /** Writes one hash of {@link #byteSize} bytes for each row of {@code column}. */
    public void hash(Column column, MemorySegment hashes) {
        hash(List.of(column), hashes, Workspace.temporary());
    }

    /** Writes one hash of {@link #byteSize} bytes for each row of {@code columns}: one or more, of one size. */
    public void hash(List<Column> columns, MemorySegment hashes, Workspace workspace) {
        run(columns, hashes, false, workspace);
    }

    private void run(List<Column> columns, MemorySegment hashes, boolean chains, Workspace workspace) {
        try (Operation operation = Operation.begin(workspace)) {
            KeyColumns key = KeyColumns.open("columns", columns, operation);
            MemorySegment output = key.output("hashes", hashes, byteSize(), key.size(), operation);
            ColumnData hashed = chains ? null : RowHasher.hashEntries(spec, key.column(0), seed, operation);
            key.forEachChunk(operation, (part, from, to) -> {
                KeyHasher hasher = new KeyHasher(spec, key, hashed, operation);
                NativeWindow out = new NativeWindow(output, byteSize(), operation);
                int step = output.isNative() ? hasher.step() : Segments.BATCH;
                for (long row = from; row < to; row += step) {
                    operation.checkCancelled();
                    int count = (int) Math.min(step, to - row);
                    if (chains) {
                        hasher.chain((int) row, count, out.memory(), out.read(row, count));
                    } else {
                        hasher.hash((int) row, count, seed, out.memory(), out.indexOf(row));
                    }
                    out.flush(row, count);
                }
            });
        }
    }

    /**
     * Continues a chain with further columns: each of {@code hashes} seeds its row, and is replaced by the result. This
     * hasher's own seed plays no part.
     */
    public void chain(List<Column> columns, MemorySegment hashes, Workspace workspace) {
        run(columns, hashes, true, workspace);
    }

    String name() {
        return name;
    }

    HashSpec spec() {
        return spec;
    }

    long seed() {
        return seed;
    }

    @Override
    public String toString() {
        return "Hasher[" + name + ", " + Byte.SIZE * byteSize() + " bits, seed=" + seed + "]";
    }
}
