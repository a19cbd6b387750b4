package io.lanework.bench.cliffs;

import io.lanework.aggregate.Aggregation;
import io.lanework.aggregate.GroupResult;
import io.lanework.arrow.ArrowJoin;
import io.lanework.arrow.ArrowTable;
import io.lanework.joins.Comparison;
import io.lanework.joins.JoinBatch;
import io.lanework.joins.JoinKind;
import io.lanework.joins.JoinProbe;
import io.lanework.joins.JoinSide;
import io.lanework.joins.JoinTable;
import io.lanework.kernels.Batch;
import io.lanework.kernels.Column;
import io.lanework.kernels.Predicates;
import io.lanework.kernels.Selections;
import io.lanework.sort.SortResult;
import io.lanework.sort.Sorter;
import io.lanework.sort.TableSort;
import java.lang.foreign.Arena;
import java.lang.foreign.SegmentAllocator;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.VectorSchemaRoot;

/** The ways to an operator's answer other than the core's whole columns: through the Arrow adapter, and in batches. */
record Interfaces(TimedOperator operator, Sample sample, Samples samples) {
    static final int BATCH_ROWS = 2048;

    /** The core's call, through to flat keys, since the adapter's output has no dictionary. */
    Work.Call decoding() {
        return call(() -> operator.run(sample, samples, samples.workspace, keys -> {
            if (keys.dictionary().isPresent()) {
                try (Arena arena = Arena.ofShared()) {
                    Selections.decode(keys, arena, samples.workspace);
                }
            }
        }));
    }

    Work.Call arrow() {
        ArrowTable left = sample.left();
        BufferAllocator allocator = samples.allocator;
        return call(() -> switch (operator) {
            case EQUAL, LESS ->
                left.filter(
                                "key",
                                operator == TimedOperator.EQUAL ? Comparison.EQUAL : Comparison.LESS,
                                TimedOperator.middleKey(sample))
                        .size();
            case TAKE -> middleRank(left.take(samples.shuffled, allocator));
            case FILTER -> size(left.filter(samples.condition(50)).toBatch(allocator));
            case GROUP_BY -> size(left.groupBy("key").sum("value").run(allocator));
            case SEMI -> join().kind(JoinKind.LEFT_SEMI).count();
            case JOIN -> size(join().run(allocator));
            case TABLE_SORT -> middleRank(left.sort("key").run(allocator));
            default -> throw new IllegalStateException("the adapter has no " + operator);
        });
    }

    /** A join or a sort whose output comes in batches. */
    Work.Call arrowInBatches() {
        return call(() -> {
            if (operator == TimedOperator.JOIN) {
                return join().forEachBatch(samples.allocator, BATCH_ROWS, _ -> {})
                        .rows();
            }
            long[] rowsAndRank = {0, -1};
            sample.left().sort("key").forEachBatch(samples.allocator, BATCH_ROWS, batch -> {
                long middle = sample.rows() / 2 - rowsAndRank[0];
                rowsAndRank[0] += batch.getRowCount();
                if (middle >= 0 && middle < batch.getRowCount()) {
                    rowsAndRank[1] = rankAt(batch, (int) middle);
                }
            });
            return rowsAndRank[1];
        });
    }

    private ArrowJoin join() {
        return sample.left().join(sample.right(), "key", "key");
    }

    private static long size(VectorSchemaRoot batch) {
        try (batch) {
            return batch.getRowCount();
        }
    }

    private static long middleRank(VectorSchemaRoot batch) {
        try (batch) {
            return rankAt(batch, batch.getRowCount() / 2);
        }
    }

    private static long rankAt(VectorSchemaRoot batch, int row) {
        return Sample.rankOf(((BigIntVector) batch.getVector("value")).get(row));
    }

    /** Batches come from one caller, so these three calls have one thread. */
    Work.Call whole() {
        return call(() -> operator.run(sample, samples, samples.oneThread, _ -> {}));
    }

    Work.Call fedColumns() {
        Batch all = sample.columns();
        return fed(batch -> all.slice(batch * BATCH_ROWS, Math.min(BATCH_ROWS, all.size() - batch * BATCH_ROWS)));
    }

    /** Views each batch of vectors as it comes. */
    Work.Call fedVectors() {
        List<VectorSchemaRoot> batches = samples.batches(sample, BATCH_ROWS);
        return fed(batch -> {
            ArrowTable table = ArrowTable.of(batches.get(batch), sample.dictionaries());
            return Batch.of(table.view("key"), table.view("value"));
        });
    }

    private Work.Call fed(IntFunction<Batch> source) {
        return call(() -> {
            Stream<Batch> batches =
                    IntStream.range(0, Math.ceilDiv(sample.rows(), BATCH_ROWS)).mapToObj(source);
            return switch (operator) {
                case GROUP_BY -> group(batches);
                case JOIN_IN_BATCHES -> probe(batches);
                case TABLE_SORT -> sort(batches);
                default -> batches.mapToLong(this::test).sum();
            };
        });
    }

    private long test(Batch batch) {
        Predicates is = Predicates.into(SegmentAllocator.slicingAllocator(samples.output))
                .using(samples.oneThread);
        return Selections.count(operator.test(sample, batch.column(0), is).values(), 0, batch.size());
    }

    private long group(Stream<Batch> batches) {
        try (Aggregation aggregation =
                operator.groupBy(sample).using(samples.oneThread).open()) {
            batches.forEach(aggregation::add);
            try (GroupResult groups = aggregation.finish()) {
                return groups.size();
            }
        }
    }

    private long probe(Stream<Batch> batches) {
        Column partners = sample.partners().getFirst();
        try (JoinTable.Builder builder =
                JoinTable.builder(TimedOperator.selectingJoin(sample).using(samples.oneThread), JoinSide.RIGHT)) {
            builder.add(partners, partners);
            try (JoinTable table = builder.build();
                    JoinProbe probe = table.newProbe()) {
                return batches.mapToLong(batch -> {
                            long rows = 0;
                            probe.startInPlace(batch.column(0), batch.column(0), batch.column(1));
                            for (JoinBatch pairs = probe.nextBatch(); pairs != null; pairs = probe.nextBatch()) {
                                rows += pairs.size();
                            }
                            return rows;
                        })
                        .sum();
            }
        }
    }

    private long sort(Stream<Batch> batches) {
        try (Sorter sorter = TableSort.by(operator.order(sample))
                .selectKeys()
                .select(sample.values())
                .using(samples.oneThread)
                .open()) {
            batches.forEach(sorter::add);
            try (SortResult rows = sorter.finish()) {
                return TimedOperator.middleRank(rows, sample);
            }
        }
    }

    private Work.Call call(LongSupplier run) {
        return operator.call(sample, samples, run);
    }
}
