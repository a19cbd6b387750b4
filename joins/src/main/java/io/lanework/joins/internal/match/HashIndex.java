package io.lanework.joins.internal.match;

import io.lanework.hash.internal.scheme.HashedFormat;
import io.lanework.hash.internal.scheme.PackedFormat;
import io.lanework.hash.internal.scheme.TableBuilder;
import io.lanework.hash.internal.scheme.TableFormat;
import io.lanework.hash.internal.scheme.TableMemory;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.exec.Workers;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.TupleBatch;
import io.lanework.kernels.internal.key.TupleSource;
import io.lanework.kernels.internal.key.Tuples;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The hash table of a join: maps the keys of some build rows to those rows, and can be rebuilt for one partition after another.
 *
 * <p>It first assumes that keys are unique, and maps each to its row id. A few duplicates may be set apart, as {@link RepeatedRows}.
 * Otherwise it starts over at the first, and maps
 * each key to a group, named for the place in the chunk of one of its rows.
 */
public final class HashIndex {
    /** With duplicates, a row has a place in its group, a start, and two ints of scratch or a shortcut. */
    private static final int GROUP_BYTES = 5 * Integer.BYTES;

    /** Where the rows of duplicate keys go. */
    public enum Duplicates {
        GROUPED,
        /** A probe row's partners may then come in two pieces, the second after those of later rows. */
        APART_IF_FEW,
        /** In groups that lie in mapped files, if they would take much of the memory left. */
        GROUPED_ON_DISK
    }

    private final TableFormat format;
    private final Duplicates duplicates;
    private final TupleSource source;
    private final boolean oneRowPerKey;

    /** Whether the payloads are too wide for the table, which then maps a key to its place among them. */
    private final boolean byPlace;

    private final Operation operation;
    private final BuildWorker[] builders;
    private final TableBuilder filler;

    private final DuplicateGroups groups;
    private TableMemory table = TableMemory.NONE;
    private boolean grouped;
    private volatile boolean metDuplicate;
    private @Nullable RepeatedRows repeated;

    HashIndex(
            TupleSource source,
            TableFormat format,
            boolean oneRowPerKey,
            int carriedBits,
            int workers,
            Duplicates duplicates,
            Operation operation) {
        this.format = format;
        this.source = source;
        this.duplicates = duplicates;
        byPlace = carriedBits > format.valueBits();
        this.oneRowPerKey = oneRowPerKey;
        this.operation = operation;
        filler = new TableBuilder(format, workers, operation);
        groups = new DuplicateGroups(duplicates == Duplicates.GROUPED_ON_DISK, operation);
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
            Duplicates duplicates,
            Operation operation) {
        // Several workers would only take the lines of a small table from each other.
        boolean isSmall = format.bytesFor(distinct) <= operation.caches().level2() && source.rows() <= 2 * distinct;
        int workers = isSmall ? 1 : operation.workers.countFor(source.rows());
        HashIndex index = new HashIndex(
                source,
                format.holding(carriedBits, distinct),
                oneRowPerKey,
                carriedBits,
                workers,
                duplicates,
                operation);
        index.fillUnique(0, source.rows(), distinct);
        if (!index.metDuplicate) {
            if (index.repeated != null) {
                int width = source.keyWidth();
                index.repeated.index(
                        width > Long.BYTES ? format : HashedFormat.LINEAR.of(width), carriedBits, operation);
            }
            return index;
        }
        index.dropRepeated();
        if (format instanceof PackedFormat packed) {
            index.filler.release(); // the groups need the memory that a linear table saves
            index = new HashIndex(source, packed.unpacked(), oneRowPerKey, carriedBits, workers, duplicates, operation);
            index.metDuplicate = true;
        }
        index.build(0, source.rows(), distinct);
        index.groups.trim();
        return index;
    }

    /** The most memory that an index of some rows takes. A table whose keys find no place grows by half. */
    static long maxBytes(TableFormat format, long rows, boolean oneRowPerKey) {
        return format.bytesFor(rows) * (format.canFail() ? 2 : 1) + (oneRowPerKey ? 0 : GROUP_BYTES * rows);
    }

    /** About the most rows that can be added to an empty index in {@code bytes}; at least one. */
    static int rowsIn(long bytes, TableFormat format, boolean oneRowPerKey) {
        int many = 1 << 20;
        long each = (format.bytesFor(many) - format.bytesFor(0)) / many + 1 + (oneRowPerKey ? 0 : GROUP_BYTES);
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
            Tuples ungrouped = groups.ungrouped(count);
            BuildStep addGroups = (builder, inserter, first, size) ->
                    builder.addGroups(inserter, first, size, first - from, ungrouped);
            fill(from, count, distinct, addGroups);
            groups.fill(ungrouped, duplicates == Duplicates.GROUPED_ON_DISK ? 1 : builders.length);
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
        if (repeated != null) {
            repeated.index().prepareToSkip();
        }
    }

    int keyWidth() {
        return source.keyWidth();
    }

    @Nullable
    RepeatedRows repeated() {
        return repeated;
    }

    /** Sets apart the duplicates of a batch, unless they are too many, or some cannot be told by their values. */
    private boolean setApart(TupleBatch batch, int[] offered, int[] present, int count) {
        RepeatedRows rows;
        synchronized (this) {
            repeated =
                    rows = repeated != null ? repeated : new RepeatedRows(source.rows(), source.keyWidth(), operation);
        }
        return rows.add(batch, offered, present) == count;
    }

    private void dropRepeated() {
        if (repeated != null) {
            repeated.release(operation);
            repeated = null;
        }
    }

    TableFormat format() {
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
        table = filler.fill(distinct, count, this::dropRepeated, (worker, inserter) -> {
            builders[worker].rows = 0;
            builders[worker].repeats = 0;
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
        private final int[] values = new int[Segments.batch(0, source.rows())];
        private int[] offered = {};
        private int rows;
        private int repeats;

        BuildWorker(TupleSource.Reader reader) {
            this.reader = reader;
        }

        void addRows(TableBuilder.Inserter inserter, int first, int count, int place) {
            if (metDuplicate) {
                return;
            }
            TupleBatch batch = reader.tuples(first, count);
            if (byPlace) {
                Segments.copy(batch.payloads, batch.firstPayload, groups.rows(), place, batch.size, Integer.BYTES);
            }
            writeValues(batch, place, byPlace, values);
            int present = insert(inserter, batch);
            if (present > 0 && !oneRowPerKey) {
                repeats += present;
                if (duplicates != Duplicates.APART_IF_FEW || repeats > rows / RepeatedRows.SHARE) {
                    metDuplicate = true;
                    return;
                }
                offered = offered.length == 0 ? new int[values.length] : offered;
                writeValues(batch, place, byPlace, offered);
                if (!setApart(batch, offered, values, present)) {
                    metDuplicate = true;
                }
            }
        }

        /** The values of the tuples are their payloads, or else the places from {@code place} on. */
        private static void writeValues(TupleBatch batch, int place, boolean arePlaces, int[] out) {
            if (arePlaces) {
                for (int i = 0; i < batch.size; i++) {
                    out[i] = place + i;
                }
            } else {
                Segments.copy(batch.payloads, Segments.INT, batch.firstPayload * Integer.BYTES, out, 0, batch.size);
            }
        }

        void addGroups(TableBuilder.Inserter inserter, int first, int count, int place, Tuples ungrouped) {
            TupleBatch batch = reader.tuples(first, count);
            Segments.copy(batch.payloads, batch.firstPayload, ungrouped.payloads(), place, batch.size, Integer.BYTES);
            writeValues(batch, place, true, values);
            if (insert(inserter, batch) > 0 && !metDuplicate) {
                metDuplicate = true;
            }
            Arrays.fill(values, batch.size, count, -1); // the rows that the source left out
            Segments.copy(values, 0, ungrouped.keys(), Segments.INT, (long) place * Integer.BYTES, count);
        }

        private int insert(TableBuilder.Inserter inserter, TupleBatch batch) {
            rows += batch.size;
            return inserter.insert(batch.keys, batch.firstKey, batch.size, values);
        }
    }
}
