package io.lanework.joins.internal.match;

import io.lanework.hash.internal.scheme.Layout;
import io.lanework.hash.internal.scheme.Packed;
import io.lanework.hash.internal.scheme.Scheme;
import io.lanework.hash.internal.scheme.TableFiller;
import io.lanework.kernels.internal.Segments;
import io.lanework.kernels.internal.work.Buffer;
import io.lanework.kernels.internal.work.Operation;
import io.lanework.radix.internal.Batch;
import io.lanework.radix.internal.Source;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A hash table over a stretch of build rows, which can be built again and again.
 *
 * <p>It first assumes that words are unique, and maps each to its row id. At the first duplicate it starts over, and maps
 * each word to a group, named for the place in the stretch of one of its rows.
 */
public final class HashIndex {
    /** With duplicates, a row has a place in its group, a start, and two ints of scratch or a shortcut. */
    private static final int GROUP_BYTES = 5 * Integer.BYTES;

    private final Scheme scheme;
    private final boolean oneRowAWord;
    private final Operation operation;
    private final Builder[] builders;
    private final TableFiller filler;
    private final Buffer ungrouped;
    private final Groups groups;
    private Layout table = Layout.NONE;
    private boolean grouped;
    private volatile boolean metDuplicate;

    HashIndex(Source source, Scheme scheme, boolean oneRowAWord, int workers, Operation operation) {
        this.scheme = scheme;
        this.oneRowAWord = oneRowAWord;
        this.operation = operation;
        filler = new TableFiller(scheme, workers, operation);
        ungrouped = new Buffer(operation);
        groups = new Groups(operation);
        builders = new Builder[workers];
        Arrays.setAll(builders, _ -> new Builder(source.open(operation)));
    }

    /** Has all workers index a whole source, of which {@code distinct} guesses the distinct words. */
    public static HashIndex of(Source source, Scheme scheme, boolean oneRowAWord, long distinct, Operation operation) {
        int workers = operation.workersFor(source.rows());
        HashIndex index = new HashIndex(source, scheme, oneRowAWord, workers, operation);
        if (scheme instanceof Packed packed) {
            index.fill(0, source.rows(), distinct, Builder::addRows);
            if (!index.metDuplicate) {
                return index;
            }
            index.filler.release(); // the groups need the memory that a linear table saves
            index = new HashIndex(source, packed.unpacked(), oneRowAWord, workers, operation);
            index.metDuplicate = true;
        }
        index.build(0, source.rows(), distinct);
        index.ungrouped.release();
        return index;
    }

    /** The most memory that an index of some rows takes. */
    public static long bytesFor(Scheme scheme, long rows, boolean oneRowAWord) {
        return scheme.bytesFor(rows) + (oneRowAWord ? 0 : GROUP_BYTES * rows);
    }

    /** About the most rows that can be added to an empty index in {@code bytes}; at least one. */
    static int rowsIn(long bytes, Scheme scheme, boolean oneRowAWord) {
        int many = 1 << 20;
        long each = (bytesFor(scheme, many, oneRowAWord) - scheme.bytesFor(0)) / many + 1;
        return Math.clamp(bytes / each, 1, Integer.MAX_VALUE);
    }

    /** A stretch is expected to have duplicates if the one before had. */
    void build(int from, int to, long distinct) {
        int count = to - from;
        if (!metDuplicate) {
            fill(from, count, distinct, Builder::addRows);
        }
        grouped = metDuplicate;
        if (grouped) {
            metDuplicate = false;
            MemorySegment groupOfEach = ungrouped.atLeast(2L * count * Integer.BYTES);
            MemorySegment rowIds = groupOfEach.asSlice((long) count * Integer.BYTES);
            fill(
                    from,
                    count,
                    distinct,
                    (builder, inlet, first, size) ->
                            builder.addGroups(inlet, first, size, first - from, groupOfEach, rowIds));
            groups.fill(groupOfEach, rowIds, count);
        }
    }

    /** The rows that the source did not leave out. */
    public int rows() {
        int rows = 0;
        for (Builder builder : builders) {
            rows += builder.rows;
        }
        return rows;
    }

    public long distinctWords() {
        return filler.size();
    }

    /** Allocates now what a cursor that skips settled build rows would allocate later. */
    public void prepareToSkip() {
        if (grouped) {
            groups.skips();
        }
    }

    public Scheme scheme() {
        return scheme;
    }

    Layout table() {
        return table;
    }

    /** What the table's values name, unless they are row ids. */
    @Nullable
    Groups groups() {
        return grouped ? groups : null;
    }

    private void fill(int from, int count, long distinct, Step step) {
        table = filler.fill(distinct, count, (worker, inlet) -> {
            builders[worker].rows = 0;
            long end = from + Operation.cut(count, builders.length, worker + 1);
            for (long row = from + Operation.cut(count, builders.length, worker);
                    row < end && !inlet.isClosed();
                    row += Segments.BATCH) {
                operation.checkCancelled();
                step.run(builders[worker], inlet, (int) row, Segments.batch(row, end));
            }
        });
    }

    private interface Step {
        void run(Builder builder, TableFiller.Inlet inlet, int first, int count);
    }

    private final class Builder {
        private final Source.Reader reader;
        private final int[] values = new int[Segments.BATCH];
        private int rows;

        Builder(Source.Reader reader) {
            this.reader = reader;
        }

        void addRows(TableFiller.Inlet inlet, int first, int count) {
            if (!metDuplicate) {
                Batch batch = reader.tuples(first, count);
                MemorySegment.copy(
                        batch.payloads, Segments.INT, batch.firstPayload * Integer.BYTES, values, 0, batch.size);
                insert(inlet, batch);
            }
        }

        void addGroups(
                TableFiller.Inlet inlet,
                int first,
                int count,
                int place,
                MemorySegment groupOfEach,
                MemorySegment rowIds) {
            Batch batch = reader.tuples(first, count);
            for (int i = 0; i < batch.size; i++) {
                values[i] = place + i;
            }
            insert(inlet, batch);
            Arrays.fill(values, batch.size, count, -1); // the rows that the source left out
            MemorySegment.copy(values, 0, groupOfEach, Segments.INT, (long) place * Integer.BYTES, count);
            Segments.copy(batch.payloads, batch.firstPayload, rowIds, place, batch.size, Integer.BYTES);
        }

        private void insert(TableFiller.Inlet inlet, Batch batch) {
            rows += batch.size;
            if (inlet.insert(batch.keys, batch.firstKey, batch.size, values) && !oneRowAWord && !metDuplicate) {
                metDuplicate = true;
            }
        }
    }
}
