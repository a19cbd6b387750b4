package io.lanework.joins;

import io.lanework.fixtures.Values;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The oracle that tries every pair of rows. */
final class NestedLoop {
    private final Problem problem;
    private final List<Row> partners = new ArrayList<>();
    private final BitSet partneredLeft = new BitSet();
    private final BitSet partneredRight = new BitSet();
    private final BitSet undecidedLeft = new BitSet();

    NestedLoop(Problem problem) {
        this.problem = problem;
        for (int left = 0; left < problem.leftRows(); left++) {
            if (problem.nearest() != null) {
                tryNearest(left, problem.nearest());
                continue;
            }
            for (int right = 0; right < problem.rightRows(); right++) {
                tryPair(left, right);
            }
        }
        undecidedLeft.andNot(partneredLeft);
    }

    private void tryNearest(int left, Problem.Nearest nearest) {
        List<Object> times = nearest.times().right().rows();
        int best = -1;
        for (int right = 0; right < problem.rightRows(); right++) {
            if (problem.takesPart(JoinSide.RIGHT, right)
                    && nearest.times().test(left, right)
                    && Boolean.TRUE.equals(problem.keysEqual(left, right))) {
                boolean isLater = best >= 0 && Values.compare(times.get(right), times.get(best)) >= 0;
                best = best < 0 || isLater == nearest.looksBack() ? right : best;
            }
        }
        if (best >= 0 && nearest.isNearEnough(left, best)) {
            tryPair(left, best);
        }
    }

    private void tryPair(int left, int right) {
        if (!problem.takesPart(JoinSide.LEFT, left) || !problem.takesPart(JoinSide.RIGHT, right)) {
            return;
        }
        Boolean equal = problem.keysEqual(left, right);
        if (Boolean.FALSE.equals(equal) || !problem.residuals().stream().allMatch(check -> check.test(left, right))) {
            return;
        }
        if (equal == null) {
            undecidedLeft.set(left);
        } else {
            partners.add(new Row(left, right));
            partneredLeft.set(left);
            partneredRight.set(right);
        }
    }

    /** Returns the rows in {@link Row}'s order. */
    List<Row> rows(JoinKind kind) {
        Stream<Row> lefts = IntStream.range(0, problem.leftRows())
                .filter(row -> problem.takesPart(JoinSide.LEFT, row))
                .mapToObj(row -> new Row(row, -1));
        Stream<Row> rights = IntStream.range(0, problem.rightRows())
                .filter(row -> problem.takesPart(JoinSide.RIGHT, row))
                .mapToObj(row -> new Row(-1, row));
        Stream<Row> rows = switch (kind) {
            case INNER -> partners.stream();
            case LEFT -> Stream.concat(partners.stream(), rows(JoinKind.LEFT_ANTI).stream());
            case RIGHT -> Stream.concat(partners.stream(), rows(JoinKind.RIGHT_ANTI).stream());
            case FULL -> Stream.concat(rows(JoinKind.LEFT).stream(), rows(JoinKind.RIGHT_ANTI).stream());
            case LEFT_SEMI -> lefts.filter(row -> partneredLeft.get(row.left()));
            case LEFT_ANTI -> lefts.filter(row -> !partneredLeft.get(row.left()));
            case RIGHT_SEMI -> rights.filter(row -> partneredRight.get(row.right()));
            case RIGHT_ANTI -> rights.filter(row -> !partneredRight.get(row.right()));
            case MARK ->
                lefts.map(row ->
                        Row.marked(row.left(), undecidedLeft.get(row.left()) ? null : partneredLeft.get(row.left())));
            case NULL_AWARE_ANTI ->
                lefts.filter(row -> !partneredLeft.get(row.left()) && !undecidedLeft.get(row.left()));
        };
        return rows.sorted().toList();
    }

    /** Returns what a join's rows must ascend by. */
    Comparator<Row> order(JoinKind kind, JoinOrder order) {
        boolean onlyRight = kind == JoinKind.RIGHT_SEMI || kind == JoinKind.RIGHT_ANTI;
        JoinSide side =
                onlyRight || (kind == JoinKind.RIGHT && order == JoinOrder.KEYS) ? JoinSide.RIGHT : JoinSide.LEFT;
        return switch (order) {
            case ANY -> (_, _) -> 0;
            case LEFT_ROWS -> (a, b) -> Integer.compareUnsigned(a.on(side), b.on(side));
            case KEYS ->
                Comparator.comparing((Row row) -> row.on(side) < 0)
                        .thenComparing((a, b) -> compareKeys(a.on(side) < 0 ? side.other() : side, a, b));
        };
    }

    private int compareKeys(JoinSide side, Row a, Row b) {
        for (Problem.Equality key : problem.keys()) {
            List<Object> values = key.on(side).rows();
            int order = Comparator.nullsLast(Values::compare).compare(values.get(a.on(side)), values.get(b.on(side)));
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }
}
