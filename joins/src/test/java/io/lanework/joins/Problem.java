package io.lanework.joins;

import io.lanework.fixtures.Memory;
import io.lanework.fixtures.Sandbox;
import io.lanework.fixtures.Values;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Two random tables and the conditions that join them, in a form that oracles can read.
 *
 * @param nearest the as-of condition, or null
 * @param excluded the rows of a side that take no part, if it is restricted
 * @param payloads the columns of each side that can be selected
 */
record Problem(
        int leftRows,
        int rightRows,
        List<Equality> keys,
        List<Check> residuals,
        Map<JoinSide, BitSet> excluded,
        Map<JoinSide, List<Values>> payloads,
        Nearest nearest) {

    Problem(
            int leftRows,
            int rightRows,
            List<Equality> keys,
            List<Check> residuals,
            Map<JoinSide, BitSet> excluded,
            Map<JoinSide, List<Values>> payloads) {
        this(leftRows, rightRows, keys, residuals, excluded, payloads, null);
    }

    /** @param tolerance null for none */
    record Nearest(Check times, Number tolerance) {
        boolean looksBack() {
            return times.comparison == Comparison.GREATER || times.comparison == Comparison.GREATER_OR_EQUAL;
        }

        boolean isNearEnough(int leftRow, int rightRow) {
            Object a = times.left.rows().get(leftRow);
            Object b = times.right.rows().get(rightRow);
            if (tolerance == null || Values.compare(a, b) == 0) {
                return true;
            }
            return times.left.areFloats()
                    ? Math.abs(((Number) a).doubleValue() - ((Number) b).doubleValue()) <= tolerance.doubleValue()
                    : new BigInteger(a.toString())
                                    .subtract(new BigInteger(b.toString()))
                                    .abs()
                                    .compareTo(BigInteger.valueOf(tolerance.longValue()))
                            <= 0;
        }
    }

    record Equality(Values left, Values right, boolean nullSafe, FloatEquality floats) {
        Values on(JoinSide side) {
            return side == JoinSide.LEFT ? left : right;
        }

        /** SQL's three-valued answer. */
        Boolean test(int leftRow, int rightRow) {
            Object a = left.rows().get(leftRow);
            Object b = right.rows().get(rightRow);
            if (a == null || b == null) {
                return nullSafe ? Boolean.valueOf(a == null && b == null) : null;
            }
            return switch (left.areFloats() ? floats : FloatEquality.SQL) {
                case SQL -> Values.compare(a, b) == 0;
                case IEEE -> ((Number) a).doubleValue() == ((Number) b).doubleValue();
                case RAW_BITS -> Values.rawBits(a) == Values.rawBits(b);
            };
        }
    }

    /** @param custom whether Lanework gets it as the caller's own predicate */
    record Check(Values left, Comparison comparison, Values right, boolean custom) {
        boolean test(int leftRow, int rightRow) {
            Object a = left.rows().get(leftRow);
            Object b = right.rows().get(rightRow);
            return a != null
                    && b != null
                    && switch (comparison) {
                        case EQUAL -> Values.compare(a, b) == 0;
                        case NOT_EQUAL -> Values.compare(a, b) != 0;
                        case LESS -> Values.compare(a, b) < 0;
                        case LESS_OR_EQUAL -> Values.compare(a, b) <= 0;
                        case GREATER -> Values.compare(a, b) > 0;
                        case GREATER_OR_EQUAL -> Values.compare(a, b) >= 0;
                    };
        }
    }

    /** Most sides are short, so that many shapes are tried; one in eight spans several batches. */
    static Problem random(SplittableRandom random) {
        int shorter = random.nextInt(1 << random.nextInt(1, 9));
        int longer = random.nextInt(random.nextInt(8) == 0 ? 3000 : 1 << random.nextInt(1, 9));
        return random(shorter, longer, Math.pow(3.0 * Math.max(shorter, longer), random.nextDouble()), random);
    }

    /** One side is far longer, and either has few values or mostly ones that the other lacks. */
    static Problem lopsided(SplittableRandom random) {
        return random(
                random.nextInt(25),
                random.nextInt(300, 900),
                random.nextInt(3) == 0 ? 20 : random.nextInt(200, 2000),
                random);
    }

    private static Problem random(int shorter, int longer, double leastDistinct, SplittableRandom random) {
        int leftRows = random.nextBoolean() ? shorter : longer;
        int rightRows = shorter + longer - leftRows;
        int keyCount = random.nextBoolean() ? 1 : random.nextInt(2, 5);
        // Large sides get more distinct keys, which keeps the results small enough to compare quickly.
        double distinct = Math.max(shorter * longer / 4000.0, leastDistinct);
        List<Equality> keys = new ArrayList<>();
        while (keys.size() < keyCount) {
            Values[] sides = columns(leftRows, rightRows, (int) Math.pow(distinct, 1.0 / keyCount) + 1, random);
            keys.add(new Equality(sides[0], sides[1], random.nextInt(4) == 0, any(FloatEquality.values(), random)));
        }
        List<Check> residuals = new ArrayList<>();
        for (int count = random.nextBoolean() ? 0 : random.nextInt(1, 3); count > 0; count--) {
            Values[] sides = columns(leftRows, rightRows, random.nextInt(2, 20), random);
            residuals.add(new Check(sides[0], any(Comparison.values(), random), sides[1], random.nextInt(3) == 0));
        }
        return withAnyRows(leftRows, rightRows, keys, residuals, null, random);
    }

    /** Draws restrictions and columns to select. */
    static Problem withAnyRows(
            int leftRows,
            int rightRows,
            List<Equality> keys,
            List<Check> residuals,
            Nearest nearest,
            SplittableRandom random) {
        Map<JoinSide, BitSet> excluded = new EnumMap<>(JoinSide.class);
        Map<JoinSide, List<Values>> payloads = new EnumMap<>(JoinSide.class);
        for (JoinSide side : JoinSide.values()) {
            int rows = side == JoinSide.LEFT ? leftRows : rightRows;
            if (random.nextInt(4) == 0) {
                double share = 1.1 * random.nextDouble();
                excluded.put(side, new BitSet());
                IntStream.range(0, rows)
                        .filter(_ -> random.nextDouble() < share)
                        .forEach(excluded.get(side)::set);
            }
            payloads.put(
                    side,
                    Stream.generate(() -> payload(rows, random))
                            .limit(random.nextInt(1, 4))
                            .toList());
        }
        return new Problem(leftRows, rightRows, keys, residuals, excluded, payloads, nearest);
    }

    /** Half are integers that lie close together, so that several can be packed. */
    private static Values payload(int rows, SplittableRandom random) {
        Values any = columns(rows, 0, random.nextInt(1, 300), random)[0];
        if (random.nextBoolean()) {
            return any;
        }
        boolean wide = random.nextBoolean();
        long least = wide ? random.nextLong() >> 1 : random.nextInt() >> 1;
        long span = 1L << random.nextInt(wide ? 34 : 30);
        return new Values(
                wide ? ColumnType.LONG : ColumnType.INT,
                any.rows().stream()
                        .<Object>map(value -> value == null ? null : least + random.nextLong(span))
                        .toList());
    }

    boolean takesPart(JoinSide side, int row) {
        return !excluded.containsKey(side) || !excluded.get(side).get(row);
    }

    Problem unrestricted() {
        return new Problem(leftRows, rightRows, keys, residuals, Map.of(), payloads, nearest);
    }

    /** Adds the restrictions to what {@link #toJoin} gave, in one bitmap a side or in two. */
    Join restrict(Join join, Sandbox sandbox, SplittableRandom random) {
        for (JoinSide side : excluded.keySet()) {
            int bitmaps = random.nextInt(1, 3);
            for (int turn = 0; turn < bitmaps; turn++) {
                int own = turn;
                int offset = random.nextInt(70);
                IntPredicate isSet = row -> takesPart(side, row) || row % bitmaps != own;
                join = join.restrict(
                        side,
                        sandbox.bitmap(
                                any(Memory.values(), random),
                                offset,
                                side == JoinSide.LEFT ? leftRows : rightRows,
                                isSet),
                        offset);
            }
        }
        return join;
    }

    /** One key of longs. */
    static Problem of(long[] left, long[] right) {
        Function<long[], Values> values = keys -> new Values(
                ColumnType.LONG,
                LongStream.of(keys).<Object>mapToObj(key -> key).toList());
        Equality key = new Equality(values.apply(left), values.apply(right), false, FloatEquality.SQL);
        return new Problem(left.length, right.length, List.of(key), List.of(), Map.of(), Map.of());
    }

    static <T> T any(T[] choices, SplittableRandom random) {
        return choices[random.nextInt(choices.length)];
    }

    static Values[] columns(int leftRows, int rightRows, int distinct, SplittableRandom random) {
        ColumnType type = any(ColumnType.values(), random);
        List<Object> pool = Values.pool(type, distinct, random);
        return IntStream.of(leftRows, rightRows)
                .mapToObj(count -> {
                    // A long beside a narrower integer may equal it in the low half only.
                    boolean widened =
                            type != ColumnType.LONG && pool.getFirst() instanceof Long && random.nextInt(4) == 0;
                    double nulls = random.nextBoolean() ? 0 : Math.min(1, Math.pow(1.05 * random.nextDouble(), 4));
                    boolean inTurn = random.nextInt(3) == 0;
                    List<Object> rows = new ArrayList<>();
                    for (int row = 0; row < count; row++) {
                        Object value = pool.get(inTurn ? row % distinct : random.nextInt(distinct));
                        value = widened && random.nextInt(5) == 0 ? (Object) ((Long) value + (1L << 32)) : value;
                        rows.add(random.nextDouble() < nulls ? null : value);
                    }
                    if (random.nextInt(6) == 0) {
                        rows.sort(Comparator.nullsLast(Values::compare));
                    }
                    return new Values(widened ? ColumnType.LONG : type, rows);
                })
                .toArray(Values[]::new);
    }

    Join toJoin(Sandbox sandbox, SplittableRandom random) {
        IdentityHashMap<Values, Column> made = new IdentityHashMap<>();
        Function<Values, Column> column =
                values -> made.computeIfAbsent(values, _ -> values.toAnyColumn(sandbox, random));
        Join join = keys.isEmpty() ? Join.withoutKeys() : null;
        for (Equality equality : keys) {
            JoinKey key = JoinKey.of(
                            equality.left.toAnyColumn(sandbox, random), equality.right.toAnyColumn(sandbox, random))
                    .floats(equality.floats);
            key = equality.nullSafe ? key.nullSafe() : key;
            key = random.nextInt(5) == 0 ? key.selectivity(Math.pow(random.nextDouble(), 8)) : key;
            join = join == null ? Join.on(key) : join.and(key);
        }
        for (Check check : residuals) {
            Residual residual = check.custom
                    ? Residual.of("own", (pairs, keep) -> decide(check, new Row(0, 0), pairs, keep))
                    : Residual.compare(column.apply(check.left), check.comparison, column.apply(check.right));
            join = join.where(
                    random.nextInt(3) == 0 ? residual.selectivity(Math.pow(random.nextDouble(), 8)) : residual);
        }
        if (nearest == null) {
            return join;
        }
        join = join.asOf(column.apply(nearest.times.left), nearest.times.comparison, column.apply(nearest.times.right));
        return switch (nearest.tolerance) {
            case null -> join;
            case Double distance -> join.tolerance(distance);
            default -> join.tolerance(nearest.tolerance.longValue());
        };
    }

    /** The columns of one side that a streamed join takes. */
    List<Column> columns(JoinSide side, Sandbox sandbox, SplittableRandom random) {
        return Stream.concat(
                        keys.stream().map(key -> key.on(side)),
                        Stream.concat(
                                        residuals.stream(),
                                        Stream.ofNullable(nearest).map(Nearest::times))
                                .filter(check -> !check.custom)
                                .map(check -> side == JoinSide.LEFT ? check.left : check.right))
                .map(values -> values.toAnyColumn(sandbox, random))
                .toList();
    }

    /** The caller's own predicates, for pairs whose row ids count from the row that {@code origin} has. */
    Residual.Predicate[] predicates(Supplier<Row> origin) {
        return residuals.stream()
                .filter(Check::custom)
                .<Residual.Predicate>map(check -> (pairs, keep) -> decide(check, origin.get(), pairs, keep))
                .toArray(Residual.Predicate[]::new);
    }

    private void decide(Check check, Row origin, JoinBatch pairs, boolean[] keep) {
        for (int i = 0; i < pairs.size(); i++) {
            if (keep[i]
                    || Boolean.FALSE.equals(
                            keysEqual(origin.left() + pairs.leftRow(i), origin.right() + pairs.rightRow(i)))) {
                throw new AssertionError("a predicate was offered unequal keys, or a pair that was already kept");
            }
            keep[i] = check.test(origin.left() + pairs.leftRow(i), origin.right() + pairs.rightRow(i));
        }
    }

    /** The three-valued conjunction of all keys. */
    Boolean keysEqual(int leftRow, int rightRow) {
        Boolean all = true;
        for (Equality key : keys) {
            Boolean equal = key.test(leftRow, rightRow);
            if (equal == null) {
                all = null;
            } else if (!equal) {
                return false;
            }
        }
        return all;
    }
}
