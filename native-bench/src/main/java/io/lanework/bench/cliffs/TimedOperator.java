package io.lanework.bench.cliffs;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.lanework.aggregate.GroupBy;
import io.lanework.aggregate.GroupResult;
import io.lanework.hash.Hashes;
import io.lanework.joins.Join;
import io.lanework.joins.JoinKind;
import io.lanework.joins.JoinResult;
import io.lanework.joins.JoinSide;
import io.lanework.kernels.Batch;
import io.lanework.kernels.Column;
import io.lanework.kernels.Predicates;
import io.lanework.kernels.Selections;
import io.lanework.kernels.Workspace;
import io.lanework.sort.OrderBy;
import io.lanework.sort.SortResult;
import io.lanework.sort.Sorts;
import io.lanework.sort.TableSort;
import java.lang.foreign.Arena;
import java.lang.foreign.SegmentAllocator;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The operations of every axis but that of shapes, on the core's whole columns. Each returns a number by which it is checked. */
enum TimedOperator {
    EQUAL,
    LESS,
    IN,
    STARTS_WITH,
    TAKE,
    FILTER,
    HASH,
    MIN,
    GROUP_BY,
    SEMI,
    JOIN,
    JOIN_IN_BATCHES,
    ARGSORT,
    /** By the key, and then by the value. */
    ARGSORT_TWO,
    TOP_100,
    TABLE_SORT;

    private static final int CONSTANTS = 256;
    private static final int HASHES_CHECKED = 1000;

    boolean isPredicate() {
        return compareTo(STARTS_WITH) <= 0;
    }

    /** The call on a sample. */
    Work.Call on(Sample sample, Samples samples) {
        return call(sample, samples, () -> run(sample, samples, samples.workspace, _ -> {}));
    }

    /** Another way to the same answer. The size of its job is the number of columns. */
    Work.Call call(Sample sample, Samples samples, LongSupplier run) {
        return new Work.Call(
                run,
                expected(sample, samples),
                Math.max(sample.keys().size(), sample.values().size()));
    }

    /** The call on a copy of the rows that count, with the time to make that. */
    Work.Call afterFiltering(Sample sample, Samples samples) {
        return call(sample, samples, () -> {
            try (Arena arena = Arena.ofShared()) {
                return run(
                        sample.filtered(!isPredicate() && this != MIN && this != SEMI, arena, samples.workspace),
                        samples,
                        samples.workspace,
                        _ -> {});
            }
        });
    }

    /** @param returned sees the keys that the operator returns, if it does */
    long run(Sample sample, Samples samples, Workspace workspace, Consumer<Column> returned) {
        Column key = sample.keys().getFirst();
        return switch (this) {
            case EQUAL, LESS, IN, STARTS_WITH -> {
                Predicates is = Predicates.into(SegmentAllocator.slicingAllocator(samples.output))
                        .using(workspace);
                Column truth = test(sample, key, sample.condition() == null ? is : is.where(sample.condition()));
                yield Selections.count(truth.values(), 0, truth.size());
            }
            case TAKE, FILTER -> {
                try (Arena arena = Arena.ofShared()) {
                    Batch rows = this == TAKE
                            ? Selections.take(sample.columns(), samples.shuffled, arena, workspace)
                            : Selections.filter(sample.columns(), samples.condition(50), arena, workspace);
                    returned.accept(rows.column(0));
                    yield this == TAKE ? middleRank(rows, sample) : rows.size();
                }
            }
            case HASH -> {
                Hashes.defaultHash().hash(sample.keys(), samples.output, workspace);
                yield IntStream.range(0, HASHES_CHECKED)
                        .filter(row -> samples.output.getAtIndex(JAVA_LONG, row) == samples.output.get(JAVA_LONG, 0))
                        .count();
            }
            case MIN, GROUP_BY -> {
                try (GroupResult groups = groupBy(sample).using(workspace).run()) {
                    returned.accept(groups.column(0));
                    yield this == MIN ? fingerprint(groups.column(0).get(0)) : groups.size();
                }
            }
            case SEMI -> join(sample).kind(JoinKind.LEFT_SEMI).using(workspace).count();
            case JOIN -> {
                try (JoinResult rows = selectingJoin(sample).using(workspace).run()) {
                    returned.accept(rows.column(0));
                    returned.accept(rows.columns().getLast());
                    yield rows.size();
                }
            }
            case JOIN_IN_BATCHES ->
                selectingJoin(sample).using(workspace).forEachBatch(_ -> {}).rows();
            case ARGSORT, ARGSORT_TWO, TOP_100 -> {
                int count = this == TOP_100
                        ? Sorts.topK(order(sample), 100, samples.output, workspace)
                        : Sorts.argsort(order(sample), samples.output, workspace);
                yield count == 0
                        ? -1
                        : Sample.rankOf(
                                sample.values().getFirst().getLong(samples.output.getAtIndex(JAVA_INT, count / 2)));
            }
            case TABLE_SORT -> {
                try (SortResult rows = TableSort.by(order(sample))
                        .select(sample.columns().columns())
                        .using(workspace)
                        .run()) {
                    returned.accept(rows.column(0));
                    yield middleRank(rows, sample);
                }
            }
        };
    }

    /** The constant of a comparison. */
    static Object middleKey(Sample sample) {
        return sample.keyOfRank().apply(sample.distinct() / 2);
    }

    static long middleRank(Batch rows, Sample sample) {
        return rows.size() == 0
                ? -1
                : Sample.rankOf(rows.column(sample.keys().size()).getLong(rows.size() / 2));
    }

    /** Only one string starts with a whole key. Numbers are tested for equality in place of that. */
    Column test(Sample sample, Column key, Predicates is) {
        return switch (this) {
            case LESS -> is.less(key, middleKey(sample));
            case IN ->
                is.in(
                        key,
                        IntStream.range(0, CONSTANTS)
                                .map(i -> i * listStride(sample))
                                .filter(rank -> rank < sample.distinct())
                                .mapToObj(sample.keyOfRank())
                                .toArray());
            default ->
                this == STARTS_WITH && sample.kind().isText()
                        ? is.startsWith(key, middleKey(sample))
                        : is.equal(key, middleKey(sample));
        };
    }

    private static int listStride(Sample sample) {
        return Math.ceilDiv(sample.distinct(), CONSTANTS);
    }

    GroupBy groupBy(Sample sample) {
        GroupBy groups = this == MIN
                ? GroupBy.on().min(sample.keys().getFirst())
                : GroupBy.on(sample.keys().toArray(Column[]::new));
        for (Column values : this == MIN ? List.<Column>of() : sample.values()) {
            groups = groups.sum(values);
        }
        return sample.condition() == null ? groups : groups.restrict(sample.condition());
    }

    private static Join join(Sample sample) {
        Join join = Join.on(sample.keys().getFirst(), sample.partners().getFirst());
        for (int key = 1; key < sample.keys().size(); key++) {
            join = join.and(sample.keys().get(key), sample.partners().get(key));
        }
        return sample.condition() == null ? join : join.restrict(JoinSide.LEFT, sample.condition());
    }

    /** Returns all columns of both sides. */
    static Join selectingJoin(Sample sample) {
        return join(sample)
                .select(JoinSide.LEFT, sample.columns().columns().toArray(Column[]::new))
                .select(JoinSide.RIGHT, sample.partners().toArray(Column[]::new));
    }

    OrderBy order(Sample sample) {
        OrderBy order = OrderBy.of(sample.keys().getFirst());
        for (Column key : sample.keys().subList(1, sample.keys().size())) {
            order = order.then(key);
        }
        order = this == ARGSORT_TWO ? order.then(sample.values().getFirst()) : order;
        return sample.condition() == null ? order : order.restrict(sample.condition());
    }

    private static long fingerprint(@Nullable Object key) {
        return key instanceof Number number ? number.longValue() : Arrays.hashCode((byte[]) key);
    }

    private long expected(Sample sample, Samples samples) {
        IntStream ranks = sample.counting();
        return switch (this) {
            case EQUAL, STARTS_WITH ->
                ranks.filter(rank -> rank == sample.distinct() / 2).count();
            case LESS -> ranks.filter(rank -> rank < sample.distinct() / 2).count();
            case IN -> ranks.filter(rank -> rank % listStride(sample) == 0).count();
            case TAKE -> sample.ranks()[samples.shuffled[sample.rows() / 2]];
            case FILTER -> sample.restrictedTo(samples.condition(50)).counting().count();
            case HASH ->
                ranks.limit(HASHES_CHECKED)
                        .filter(rank -> rank == sample.ranks()[0])
                        .count();
            case MIN ->
                fingerprint(ranks.min().stream()
                        .mapToObj(sample.keyOfRank())
                        .findFirst()
                        .orElse(null));
            case GROUP_BY -> ranks.collect(BitSet::new, BitSet::set, BitSet::or).cardinality();
            case SEMI, JOIN, JOIN_IN_BATCHES -> ranks.filter(Sample::hasPartner).count();
            case ARGSORT, ARGSORT_TWO, TOP_100, TABLE_SORT -> {
                int[] sorted = ranks.sorted()
                        .limit(this == TOP_100 ? 100 : sample.rows())
                        .toArray();
                yield sorted.length == 0 ? -1 : sorted[sorted.length / 2];
            }
        };
    }
}
