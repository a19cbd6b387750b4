package io.lanework.joins.internal.inequality;

import io.lanework.hash.internal.scheme.HashedFormat;
import io.lanework.hash.internal.scheme.TableBuilder;
import io.lanework.hash.internal.scheme.TableFormat;
import io.lanework.hash.internal.scheme.TableHandle;
import io.lanework.hash.internal.scheme.TableMemory;
import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.filter.ComparisonFilter;
import io.lanework.joins.internal.flow.RowPairs;
import io.lanework.joins.internal.keys.FilteringSource;
import io.lanework.joins.internal.keys.NormalizedKey;
import io.lanework.joins.internal.spec.ColumnPair;
import io.lanework.joins.internal.spec.KeyCondition;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.exec.Workers;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.TupleBatch;
import io.lanework.kernels.internal.key.TupleSource;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Numbers many keys on all workers, where a {@link KeyTable} would take one. Each worker offers every row an unused id, and gets back the
 * id that its key has. Up to a batch of ids for each worker stay unused.
 *
 * <p>The table holds normalized keys. If those are hashes, a lookup is confirmed against the build row that brought the id.
 */
final class SharedKeyTable {
    private final SideRows build;
    private final NormalizedKey normalized;
    private final TableFormat format;
    private final AtomicInteger idsTaken = new AtomicInteger();

    /** Empty if the normalized keys are exact. */
    private final MemorySegment rowOfId;

    private final TableMemory table;

    private SharedKeyTable(List<KeyCondition> keys, SideRows build, long expected, Operation operation) {
        this.build = build;
        normalized = NormalizedKey.ofTypes(keys);
        format = HashedFormat.LINEAR.of(normalized.width());
        int workers = operation.workers.countFor(build.span());
        rowOfId = Ints.allocate(normalized.isExact() ? 0 : build.span() + (long) workers * Segments.BATCH, operation);
        TupleSource source = FilteringSource.of(normalized.ofEveryRow(build.side()), build.takingPart());
        table = new TableBuilder(format, workers, operation)
                .fill(
                        expected,
                        build.span(),
                        () -> idsTaken.set(0),
                        (worker, inserter) -> insert(
                                source.open(operation),
                                build.from() + Workers.chunkStart(build.span(), workers, worker),
                                build.from() + Workers.chunkStart(build.span(), workers, worker + 1),
                                inserter,
                                operation));
    }

    /** Whether there are workers to share the rows, and memory for a key in each. A null that can match has no normalized key that suits any probe rows. */
    static boolean suits(List<KeyCondition> keys, SideRows build, Operation operation) {
        return operation.workers.countFor(build.span()) > 1
                && build.span() < 1 << 30
                && (long) KeyIds.BYTES_PER_KEY * build.span() <= operation.memory.available()
                && keys.stream()
                        .allMatch(key ->
                                key.nulls() == KeyCondition.Nulls.UNKNOWN || key.nulls() == KeyCondition.Nulls.FAIL);
    }

    /** Returns null if two different keys have one hash. */
    static @Nullable SharedKeyTable of(List<KeyCondition> keys, SideRows build, long expected, Operation operation) {
        SharedKeyTable table = new SharedKeyTable(keys, build, expected, operation);
        return table.normalized.isExact() || table.confirmsAll(keys, operation) ? table : null;
    }

    /** All ids lie below this. */
    int size() {
        return idsTaken.get();
    }

    private void insert(
            TupleSource.Reader reader, long from, long to, TableBuilder.Inserter inserter, Operation operation) {
        int[] unused = new int[Segments.batch(from, to)];
        int[] ids = new int[unused.length];
        int spent = unused.length;
        for (long row = from; row < to && !inserter.isClosed(); row += Segments.BATCH) {
            operation.checkCancelled();
            int fresh = idsTaken.getAndAdd(spent);
            for (int i = 0; i < spent; i++) {
                unused[unused.length - spent + i] = fresh + i;
            }
            TupleBatch batch = reader.read((int) row, Segments.batch(row, to), !normalized.isExact());
            System.arraycopy(unused, 0, ids, 0, batch.size);
            inserter.insert(batch.keys, batch.firstKey, batch.size, ids);
            spent = dropSpent(batch, ids, unused);
        }
    }

    /** Moves the ids that no key has taken to the front, and returns the number of the others. */
    private int dropSpent(TupleBatch batch, int[] ids, int[] unused) {
        for (int i = 0; !normalized.isExact() && i < batch.size; i++) {
            if (ids[i] == unused[i]) {
                Ints.set(rowOfId, ids[i], Ints.get(batch.payloads, batch.firstPayload + i));
            }
        }
        int kept = 0;
        for (int i = 0; i < batch.size; i++) {
            int id = unused[i];
            unused[kept] = id;
            kept += id == ids[i] ? 0 : 1;
        }
        System.arraycopy(unused, batch.size, unused, kept, unused.length - batch.size);
        return batch.size - kept;
    }

    /** Whether each build row has the key of the row that brought its id. */
    private boolean confirmsAll(List<KeyCondition> keys, Operation operation) {
        List<KeyCondition> withItself = keys.stream()
                .map(key -> {
                    ColumnData column = key.columns().on(build.side());
                    return new KeyCondition(new ColumnPair(column, column), key.nulls(), key.floats(), key.estimate());
                })
                .toList();
        AtomicBoolean collides = new AtomicBoolean();
        try (Operation step = operation.nested()) {
            step.workers.forEachChunk(build.span(), step.workers.countFor(build.span()), (_, from, to) -> {
                KeyIds.Reader reader = confirming(unconfirmed(normalized, build.side(), step), withItself, step);
                CodedRows batch = new CodedRows(build, false, reader, size(), List.of());
                step.workers.forEachBatch(from, to, (first, count) -> {
                    if (Arrays.stream(batch.ids, 0, batch.read(first, count).size)
                            .anyMatch(id -> id == size())) {
                        collides.set(true);
                    }
                });
            });
        }
        return !collides.get();
    }

    /** As {@link KeyIds#reader}. */
    KeyIds.Reader reader(List<KeyCondition> sameKeys, JoinSide side, Operation operation) {
        KeyIds.Reader reader = unconfirmed(NormalizedKey.ofTypes(sameKeys), side, operation);
        return normalized.isExact() || side == build.side() ? reader : confirming(reader, sameKeys, operation);
    }

    private KeyIds.Reader unconfirmed(NormalizedKey sameKey, JoinSide side, Operation operation) {
        TupleSource.Reader reader = sameKey.ofEveryRow(side).open(operation);
        TableHandle handle = format.newHandle(operation);
        handle.use(table);
        int[] found = new int[RowPairs.ROOM];
        int absent = size();
        return (batch, first, count, ids) -> {
            TupleBatch keys = reader.keys(first, count);
            handle.find(keys.keys, keys.firstKey, count, found);
            for (int i = 0; i < batch.count; i++) {
                int id = found[batch.isConsecutive() ? i : batch.rows[i] - first];
                ids[i] = id < 0 ? absent : id;
            }
        };
    }

    /** Takes the id from each row whose key differs from that of the id's build row. */
    private KeyIds.Reader confirming(KeyIds.Reader unconfirmed, List<KeyCondition> keys, Operation operation) {
        List<ComparisonFilter> filters = keys.stream()
                .map(key -> new ComparisonFilter(key, UnaryOperator.identity(), operation))
                .toList();
        RowPairs pairs = new RowPairs();
        int[] ownRows = pairs.on(build.side().other());
        int[] buildRows = pairs.on(build.side());
        int absent = size();
        return (batch, first, count, ids) -> {
            unconfirmed.read(batch, first, count, ids);
            pairs.size = 0;
            for (int i = 0; i < batch.count; i++) {
                if (ids[i] != absent) {
                    ownRows[pairs.size] = batch.rows[i];
                    buildRows[pairs.size++] = Ints.get(rowOfId, ids[i]);
                }
            }
            int candidates = pairs.size;
            for (int i = 0; i < filters.size() && pairs.size > 0; i++) {
                filters.get(i).accept(pairs);
            }
            for (int i = 0, passed = 0; pairs.size < candidates && i < batch.count; i++) {
                if (passed < pairs.size && ownRows[passed] == batch.rows[i]) {
                    passed++;
                } else {
                    ids[i] = absent;
                }
            }
        };
    }
}
