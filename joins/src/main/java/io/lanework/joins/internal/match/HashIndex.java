package io.lanework.joins.internal.match;

import io.lanework.hash.internal.scheme.PackedFormat;
import io.lanework.hash.internal.scheme.TableBuilder;
import io.lanework.hash.internal.scheme.TableFormat;
import io.lanework.hash.internal.scheme.TableMemory;
import io.lanework.kernels.internal.Segments;
import io.lanework.kernels.internal.batch.TupleBatch;
import io.lanework.kernels.internal.batch.TupleSource;
import io.lanework.kernels.internal.work.GrowableBuffer;
import io.lanework.kernels.internal.work.Operation;
import io.lanework.kernels.internal.work.Workers;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The hash table of a join: maps the keys of some build rows to those rows, and can be rebuilt for one partition after another.
 *
 * <p>It first assumes that keys are unique, and maps each to its row id. At the first duplicate it starts over, and maps
 * each key to a group, named for the place in the chunk of one of its rows.
 */
public final class HashIndex {
    /** With duplicates, a row has a place in its group, a start, and two ints of scratch or a shortcut. */
    private static final int GROUP_BYTES = 5 * Integer.BYTES;

    private final TableFormat format;
    private final boolean oneRowPerKey;

    /** Whether the payloads are too wide for the table, which then maps a key to its place among them. */
    private final boolean byPlace;

    private final Operation operation;
    private final BuildWorker[] builders;
    private final TableBuilder filler;
    private final GrowableBuffer ungrouped;
    private final DuplicateGroups groups;
    private TableMemory table = TableMemory.NONE;
    private boolean grouped;
    private volatile boolean metDuplicate;

    HashIndex(
            TupleSource source,
            TableFormat format,
            boolean oneRowPerKey,
            int carriedBits,
            int workers,
            Operation operation) {
        this.format = format;
        byPlace = carriedBits > format.valueBits();
        this.oneRowPerKey = oneRowPerKey;
        this.operation = operation;
        filler = new TableBuilder(format, workers, operation);
        ungrouped = new GrowableBuffer(operation);
        groups = new DuplicateGroups(operation);
        builders = new BuildWorker[workers];
        Arrays.setAll(builders, _ -> new BuildWorker(source.open(operation)));
    }

    /** Has all workers index a whole source, of which {@code distinct} guesses the distinct keys. */
    public static HashIndex of(
            TupleSource source,
            TableFormat format,
            boolean oneRowPerKey,
            int carriedBits,
            long distinct,
            Operation operation) {
        int workers = operation.workers.countFor(source.rows());
        HashIndex index = new HashIndex(
                source, format.holding(carriedBits, distinct), oneRowPerKey, carriedBits, workers, operation);
        if (format instanceof PackedFormat packed) {
            index.fillUnique(0, source.rows(), distinct);
            if (!index.metDuplicate) {
                return index;
            }
            index.filler.release(); // the groups need the memory that a linear table saves
            index = new HashIndex(source, packed.unpacked(), oneRowPerKey, carriedBits, workers, operation);
            index.metDuplicate = true;
        }
        index.build(0, source.rows(), distinct);
        index.ungrouped.release();
        return index;
    }

    /** The most memory that an index of some rows takes. */
    public static long bytesFor(TableFormat format, long rows, boolean oneRowPerKey) {
        return format.bytesFor(rows) + (oneRowPerKey ? 0 : GROUP_BYTES * rows);
    }

    /** About the most rows that can be added to an empty index in {@code bytes}; at least one. */
    static int rowsIn(long bytes, TableFormat format, boolean oneRowPerKey) {
        int many = 1 << 20;
        long each = (bytesFor(format, many, oneRowPerKey) - format.bytesFor(0)) / many + 1;
        return Math.clamp(bytes / each, 1, Integer.MAX_VALUE);
    }

    /** A chunk is expected to have duplicates if the one before had. */
    void build(int from, int to, long distinct) {
        int count = to - from;
        if (!metDuplicate) {
            fillUnique(from, count, distinct);
        }
        grouped = metDuplicate;
        if (grouped) {
            metDuplicate = false;
            MemorySegment groupOfEach = ungrouped.atLeast(2L * count * Integer.BYTES);
            MemorySegment rowIds = groupOfEach.asSlice((long) count * Integer.BYTES);
            BuildStep addGroups = (builder, inserter, first, size) ->
                    builder.addGroups(inserter, first, size, first - from, groupOfEach, rowIds);
            fill(from, count, distinct, addGroups);
            groups.fill(groupOfEach, rowIds, count);
        }
    }

    private void fillUnique(int from, int count, long distinct) {
        if (byPlace) {
            groups.reset(count);
        }
        fill(
                from,
                count,
                distinct,
                (builder, inserter, first, size) -> builder.addRows(inserter, first, size, first - from));
    }

    /** Replaces the places that lookups have found by their payloads, if the table holds places and no groups. */
    void resolve(LookupResults hits) {
        if (byPlace && !grouped) {
            hits.dropMisses();
            groups.toFirstRows(hits.values, hits.size, true);
        }
    }

    /** The rows that the source did not leave out. */
    public int rows() {
        int rows = 0;
        for (BuildWorker builder : builders) {
            rows += builder.rows;
        }
        return rows;
    }

    public long distinctKeys() {
        return filler.size();
    }

    /** Allocates now what a cursor that skips settled build rows would allocate later. */
    public void prepareToSkip() {
        if (grouped) {
            groups.skips();
        }
    }

    public TableFormat format() {
        return format;
    }

    TableMemory table() {
        return table;
    }

    /** What the table's values name, unless they are row ids. */
    @Nullable
    DuplicateGroups groups() {
        return grouped ? groups : null;
    }

    private void fill(int from, int count, long distinct, BuildStep step) {
        table = filler.fill(distinct, count, (worker, inserter) -> {
            builders[worker].rows = 0;
            long end = from + Workers.chunkStart(count, builders.length, worker + 1);
            for (long row = from + Workers.chunkStart(count, builders.length, worker);
                    row < end && !inserter.isClosed();
                    row += Segments.BATCH) {
                operation.checkCancelled();
                step.run(builders[worker], inserter, (int) row, Segments.batch(row, end));
            }
        });
    }

    private interface BuildStep {
        void run(BuildWorker builder, TableBuilder.Inserter inserter, int first, int count);
    }

    private final class BuildWorker {
        private final TupleSource.Reader reader;
        private final int[] values = new int[Segments.BATCH];
        private int rows;

        BuildWorker(TupleSource.Reader reader) {
            this.reader = reader;
        }

        void addRows(TableBuilder.Inserter inserter, int first, int count, int place) {
            if (metDuplicate) {
                return;
            }
            TupleBatch batch = reader.tuples(first, count);
            if (byPlace) {
                numberFrom(place, batch, groups.rows());
            } else {
                MemorySegment.copy(
                        batch.payloads, Segments.INT, batch.firstPayload * Integer.BYTES, values, 0, batch.size);
            }
            insert(inserter, batch);
        }

        /** Gives the tuples the places from {@code place} on as their values, and copies their payloads there. */
        private void numberFrom(int place, TupleBatch batch, MemorySegment payloads) {
            for (int i = 0; i < batch.size; i++) {
                values[i] = place + i;
            }
            Segments.copy(batch.payloads, batch.firstPayload, payloads, place, batch.size, Integer.BYTES);
        }

        void addGroups(
                TableBuilder.Inserter inserter,
                int first,
                int count,
                int place,
                MemorySegment groupOfEach,
                MemorySegment rowIds) {
            TupleBatch batch = reader.tuples(first, count);
            numberFrom(place, batch, rowIds);
            insert(inserter, batch);
            Arrays.fill(values, batch.size, count, -1); // the rows that the source left out
            MemorySegment.copy(values, 0, groupOfEach, Segments.INT, (long) place * Integer.BYTES, count);
        }

        private void insert(TableBuilder.Inserter inserter, TupleBatch batch) {
            rows += batch.size;
            if (inserter.insert(batch.keys, batch.firstKey, batch.size, values) && !oneRowPerKey && !metDuplicate) {
                metDuplicate = true;
            }
        }
    }
}
