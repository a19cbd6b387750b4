package io.lanework.kernels;

import static io.lanework.kernels.ColumnType.BINARY;
import static io.lanework.kernels.ColumnType.BOOLEAN;
import static io.lanework.kernels.ColumnType.BYTE;
import static io.lanework.kernels.ColumnType.DOUBLE;
import static io.lanework.kernels.ColumnType.FLOAT;
import static io.lanework.kernels.ColumnType.INT;
import static io.lanework.kernels.ColumnType.INT128;
import static io.lanework.kernels.ColumnType.LONG;
import static io.lanework.kernels.ColumnType.SHORT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.lanework.fixtures.Memory;
import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.Sandbox;
import io.lanework.fixtures.Values;
import java.lang.foreign.Arena;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BinaryOperator;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Holds {@link Arithmetic} against {@link BigInteger} and Java's own floats. The module {@code aggregate} asks DuckDB. */
@OnEveryPath
@Tag("once")
class ArithmeticTest {
    private static final List<ColumnType> NUMBERS = List.of(BYTE, SHORT, INT, LONG, INT128, FLOAT, DOUBLE);
    private static final Pattern ROW = Pattern.compile("^row (\\d+): ");

    /** Stands for a result that does not exist or does not fit. */
    private static final Object FAULT = new Object();

    @SuppressWarnings("ImmutableEnumChecker") // its lambdas have no state
    enum Op {
        ADD(Arithmetic::add, BigInteger::add, (x, y) -> x + y, (x, y) -> x + y),
        SUBTRACT(Arithmetic::subtract, BigInteger::subtract, (x, y) -> x - y, (x, y) -> x - y),
        MULTIPLY(Arithmetic::multiply, BigInteger::multiply, (x, y) -> x * y, (x, y) -> x * y),
        DIVIDE(Arithmetic::divide, BigInteger::divide, (x, y) -> x / y, (x, y) -> x / y),
        DIVIDE_ROUNDED(
                Arithmetic::divideRounded,
                (x, y) -> new BigDecimal(x)
                        .divide(new BigDecimal(y), RoundingMode.HALF_UP)
                        .toBigInteger(),
                null,
                null),
        REMAINDER(Arithmetic::remainder, BigInteger::remainder, (x, y) -> x % y, (x, y) -> x % y);

        interface Method {
            Column call(Arithmetic math, Object left, Object right);
        }

        final Method method;
        final BinaryOperator<BigInteger> exact;
        final BinaryOperator<Float> floats;
        final BinaryOperator<Double> doubles;

        Op(
                Method method,
                BinaryOperator<BigInteger> exact,
                BinaryOperator<Float> floats,
                BinaryOperator<Double> doubles) {
            this.method = method;
            this.exact = exact;
            this.floats = floats;
            this.doubles = doubles;
        }

        Object expect(Object left, Object right, ColumnType type) {
            if (!(left instanceof Number x) || !(right instanceof Number y)) {
                return null;
            }
            return switch (type) {
                case FLOAT -> floats.apply(x.floatValue(), y.floatValue());
                case DOUBLE -> doubles.apply(x.doubleValue(), y.doubleValue());
                default ->
                    big(y).signum() == 0 && compareTo(DIVIDE) >= 0 ? FAULT : fit(exact.apply(big(x), big(y)), type);
            };
        }
    }

    private static BigInteger big(Number number) {
        return number instanceof BigInteger wide ? wide : BigInteger.valueOf(number.longValue());
    }

    private static Object fit(BigInteger value, ColumnType type) {
        return value.bitLength() < Byte.SIZE * type.byteSize() ? value : FAULT;
    }

    private static Object converted(Object value, ColumnType type) {
        if (value == null || type == BINARY) {
            return value;
        }
        Number number = value instanceof Boolean truth ? (Number) (truth ? 1 : 0) : (Number) value;
        boolean isFinite = Double.isFinite(number.doubleValue());
        return switch (type) {
            case BOOLEAN -> number.doubleValue() != 0;
            case DOUBLE -> number.doubleValue();
            case FLOAT -> isFinite && Float.isInfinite(number.floatValue()) ? FAULT : (Object) number.floatValue();
            default ->
                !(number instanceof Float || number instanceof Double)
                        ? fit(big(number), type)
                        : isFinite
                                ? fit(
                                        new BigDecimal(number.doubleValue())
                                                .setScale(0, RoundingMode.HALF_EVEN)
                                                .toBigInteger(),
                                        type)
                                : FAULT;
        };
    }

    /** Numbers of up to so many bits, many of them next to a power of two. */
    private static Values numbers(ColumnType type, int rows, SplittableRandom random) {
        int all = type == FLOAT || type == DOUBLE ? 130 : Byte.SIZE * type.byteSize() - 1;
        int most = random.nextBoolean() ? all : random.nextInt(all + 1);
        double nulls = random.nextBoolean() ? 0 : random.nextDouble();
        Random bits = new Random(random.nextLong());
        List<Object> values = new ArrayList<>();
        for (int row = 0; row < rows; row++) {
            int size = random.nextInt(4) == 0 ? most : random.nextInt(most + 1);
            BigInteger value = random.nextBoolean()
                    ? new BigInteger(size, bits)
                    : BigInteger.ONE
                            .shiftLeft(size)
                            .subtract(BigInteger.valueOf(random.nextInt(size == all ? 1 : 0, 3)));
            value = random.nextBoolean() ? value : value.not();
            values.add(
                    random.nextDouble() < nulls
                            ? null
                            : switch (type) {
                                case FLOAT -> (Object) (value.floatValue() / 2);
                                case DOUBLE -> (Object) (value.doubleValue() / 2);
                                case INT128 -> value;
                                default -> (Object) value.longValue();
                            });
        }
        return new Values(type, values);
    }

    private static Values anyValues(ColumnType type, int rows, SplittableRandom random) {
        return NUMBERS.contains(type) && random.nextInt(4) > 0
                ? numbers(type, rows, random)
                : Values.random(type, rows, 50, random);
    }

    private static int anySize(SplittableRandom random) {
        return new int[] {0, 1, 63, 65, 300, 300, 513, 1300}[random.nextInt(8)];
    }

    /** A value of {@link Values} as the constant of its type. */
    private static Object constant(Object value, ColumnType type) {
        return switch (type) {
            case BYTE -> (Object) ((Long) value).byteValue();
            case SHORT -> (Object) ((Long) value).shortValue();
            case INT -> (Object) ((Long) value).intValue();
            default -> value;
        };
    }

    private static Arithmetic math(Sandbox sandbox, SplittableRandom random) {
        return Arithmetic.into((bytes, _) -> sandbox.allocate(Memory.forTurn(random.nextInt(3)), bytes))
                .using(sandbox.shrunkWorkspace(random.nextInt(1, 4)));
    }

    private static ColumnType wider(ColumnType a, ColumnType b) {
        return NUMBERS.indexOf(a) > NUMBERS.indexOf(b) ? a : b;
    }

    /** If rows fail, the call must name one. With just those rows made null, and their values left, it must succeed. */
    private static void assertGives(
            UnaryOperator<Column> call, Column input, ColumnType type, IntFunction<Object> expected, Sandbox sandbox) {
        List<Object> rows = IntStream.range(0, input.size()).mapToObj(expected).toList();
        if (rows.contains(FAULT)) {
            Throwable failure = catchThrowable(() -> call.apply(input));
            assertThat(failure).isInstanceOf(ArithmeticException.class);
            Matcher row = ROW.matcher(failure.getMessage());
            assertThat(row.find() && FAULT.equals(rows.get(Integer.parseInt(row.group(1)))))
                    .as(failure.getMessage())
                    .isTrue();
        }
        Column result = call.apply(
                rows.contains(FAULT)
                        ? input.withValidity(
                                sandbox.bitmap(
                                        Memory.HEAP,
                                        3,
                                        rows.size(),
                                        row -> !FAULT.equals(rows.get(row)) && !input.isNull(row)),
                                3)
                        : input);
        assertThat(result.type()).isEqualTo(type);
        assertThat(Values.text(result))
                .isEqualTo(rows.stream()
                        .map(value -> Values.text(FAULT.equals(value) ? null : value))
                        .toList());
    }

    @ParameterizedTest
    @EnumSource
    void computesOnEveryPairOfTypes(Op op, SplittableRandom random, Sandbox sandbox) {
        for (ColumnType leftType : NUMBERS) {
            for (ColumnType rightType : NUMBERS) {
                int rows = leftType == rightType ? 3000 : anySize(random);
                List<Object> a = anyValues(leftType, rows, random).rows();
                List<Object> b = anyValues(rightType, rows, random).rows();
                Column left = new Values(leftType, a).toAnyColumn(sandbox, random);
                Column right = new Values(rightType, b).toAnyColumn(sandbox, random);
                ColumnType type = wider(leftType, rightType);
                Arithmetic math = math(sandbox, random);
                if (op == Op.DIVIDE_ROUNDED && (type == FLOAT || type == DOUBLE)) {
                    assertThatThrownBy(() -> op.method.call(math, left, right))
                            .hasMessageContaining("must hold integers");
                    continue;
                }
                assertGives(
                        in -> op.method.call(math, in, right),
                        left,
                        type,
                        row -> op.expect(a.get(row), b.get(row), type),
                        sandbox);

                Object some = b.stream().filter(Objects::nonNull).findFirst().orElse(null);
                Object constant = some == null ? null : constant(some, rightType);
                ColumnType common = some == null ? leftType : type;
                assertGives(
                        in -> op.method.call(math, in, constant),
                        left,
                        common,
                        row -> op.expect(a.get(row), some, common),
                        sandbox);
                assertGives(
                        in -> op.method.call(math, constant, in),
                        left,
                        common,
                        row -> op.expect(some, a.get(row), common),
                        sandbox);
            }
        }
    }

    /** One row a call, so that no other row's fault sends it to the careful loop, or hides that it fails. */
    @ParameterizedTest
    @EnumSource
    void findsEachFaultAtTheEdges(Op op, Sandbox sandbox) {
        Arithmetic math = Arithmetic.into(Arena.ofAuto());
        for (ColumnType type : List.of(INT, LONG, INT128)) {
            int bits = Byte.SIZE * type.byteSize() - 1;
            List<BigInteger> edges = IntStream.of(
                            0, 1, bits / 2, bits / 2 + 1, Math.min(bits, 52), Math.min(bits, 53), bits - 1, bits)
                    .mapToObj(BigInteger.ONE::shiftLeft)
                    .flatMap(power -> Stream.of(power, power.subtract(BigInteger.ONE), power.negate(), power.not()))
                    .filter(value -> value.bitLength() <= bits)
                    .distinct()
                    .toList();
            Column one = math.cast(Column.of(new int[] {0}), type);
            for (BigInteger x : edges) {
                Column left = math.add(one, type == INT128 ? x : constant(x.longValue(), type));
                for (BigInteger y : edges) {
                    Object right = type == INT128 ? y : constant(y.longValue(), type);
                    assertGives(in -> op.method.call(math, in, right), left, type, _ -> op.expect(x, y, type), sandbox);
                }
            }
        }
    }

    @Test
    void widensProducts(SplittableRandom random, Sandbox sandbox) {
        for (ColumnType type : NUMBERS.subList(0, 5)) {
            Values a = numbers(LONG, 700, random);
            Values b = numbers(type, 700, random);
            Column right = b.toAnyColumn(sandbox, random);
            assertGives(
                    in -> math(sandbox, random).wideMultiply(in, right),
                    a.toAnyColumn(sandbox, random),
                    INT128,
                    row -> Op.MULTIPLY.expect(a.rows().get(row), b.rows().get(row), INT128),
                    sandbox);
        }
    }

    @ParameterizedTest
    @EnumSource
    void castsToEveryType(ColumnType from, SplittableRandom random, Sandbox sandbox) {
        for (ColumnType to : ColumnType.values()) {
            for (int rows : new int[] {anySize(random), 700}) {
                if ((from == BINARY) == (to == BINARY)) {
                    Values values = anyValues(from, rows, random);
                    assertGives(
                            in -> math(sandbox, random).cast(in, to),
                            values.toAnyColumn(sandbox, random),
                            to,
                            row -> converted(values.rows().get(row), to),
                            sandbox);
                }
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void choosesAmongColumnsAndConstants(ColumnType first, SplittableRandom random, Sandbox sandbox) {
        for (int round = 0; round < 16; round++) {
            int rows = anySize(random);
            ColumnType second =
                    NUMBERS.contains(first) && round % 2 == 0 ? NUMBERS.get(random.nextInt(NUMBERS.size())) : first;
            ColumnType type = wider(first, second);
            Values a = anyValues(first, rows, random);
            Values b = anyValues(second, rows, random);
            Values truth = Values.random(BOOLEAN, rows, 5, random);
            Object some = Values.pool(second, 1, random).getFirst();
            Object constant = constant(some, second);
            Column left = a.toAnyColumn(sandbox, random);
            Column right = b.toAnyColumn(sandbox, random);
            Column condition = truth.toAnyColumn(sandbox, random);
            Arithmetic math = math(sandbox, random);
            IntPredicate isTrue = row -> Boolean.TRUE.equals(truth.rows().get(row));
            IntFunction<Object> x = row -> converted(a.rows().get(row), type);
            IntFunction<Object> y = row -> converted(b.rows().get(row), type);
            Object z = converted(some, type);

            assertGives(
                    in -> math.ifElse(condition, in, right),
                    left,
                    type,
                    row -> (isTrue.test(row) ? x : y).apply(row),
                    sandbox);
            assertGives(
                    in -> math.ifElse(condition, constant, in),
                    left,
                    type,
                    row -> isTrue.test(row) ? z : x.apply(row),
                    sandbox);
            assertGives(
                    in -> math.ifElse(in, null, constant),
                    condition,
                    second,
                    row -> isTrue.test(row) ? null : some,
                    sandbox);
            IntFunction<Object> either = row -> (left.isNull(row) ? y : x).apply(row);
            assertGives(in -> math.coalesce(in, null, right), left, type, either, sandbox);
            assertGives(
                    in -> math.coalesce(in, right, constant),
                    left,
                    type,
                    row -> Objects.requireNonNullElse(either.apply(row), z),
                    sandbox);
        }
    }

    @Test
    void saysWhatIsWrong() {
        Arithmetic math = Arithmetic.into(Arena.ofAuto());
        Column ints = Column.of(new int[] {4, 0, Integer.MAX_VALUE});
        assertThatThrownBy(() -> math.add(ints, 1)).hasMessageStartingWith("row 2: 2147483647 + 1 does not fit in INT");
        assertThatThrownBy(() -> math.divide(7, ints)).hasMessageStartingWith("row 1: 7 / 0 is a division by zero");
        assertThatThrownBy(() -> math.cast(ints, SHORT))
                .hasMessageStartingWith("row 2: 2147483647 does not fit in SHORT");
        Map<String, ThrowingCallable> refusals = Map.of(
                "all operands are constants", () -> math.add(1, 2),
                "no operand has a type", () -> math.coalesce(),
                "have 3 and 2 rows", () -> math.add(ints, ints.slice(0, 2)),
                "type BINARY, but must hold numbers", () -> math.add(ints, "1"),
                "type DOUBLE, but must hold integers", () -> math.wideMultiply(ints, 0.5),
                "is a BigDecimal", () -> math.add(ints, BigDecimal.ONE),
                "does not fit in INT128", () -> math.add(ints, BigInteger.TWO.pow(127)),
                "the types INT and BINARY", () -> math.coalesce(ints, "none"),
                "no cast from INT to BINARY", () -> math.cast(ints, BINARY),
                "of type BOOLEAN", () -> math.ifElse(ints, 1, 2));
        refusals.forEach((cause, call) ->
                assertThatIllegalArgumentException().isThrownBy(call).withMessageContaining(cause));
    }

    @Test
    void stopsWhenCancelled(Sandbox sandbox) {
        AtomicInteger polls = new AtomicInteger();
        Arithmetic math = Arithmetic.into(Arena.ofAuto())
                .using(sandbox.workspace(1).cancelledWhen(() -> polls.incrementAndGet() % 5 == 0));
        Column ints = Column.of(new int[20_000]);
        Column truth = Column.of(new boolean[20_000]);
        assertThatThrownBy(() -> math.add(ints, 1)).isInstanceOf(CancellationException.class);
        assertThatThrownBy(() -> math.ifElse(truth, "a", "b")).isInstanceOf(CancellationException.class);
    }

    @Test
    void aLargeResultEndsWithItsArena(Sandbox sandbox) {
        Column zeros = Column.of(new int[1 << 20]);
        Workspace workspace = sandbox.workspace(1);
        Arena arena = Arena.ofShared();
        Arithmetic math = Arithmetic.into(arena).using(workspace);
        Column sums = math.add(zeros, 7L);
        math.add(zeros, 8L);
        workspace.close();
        assertThat(sums.getLong(sums.size() - 1)).isEqualTo(7);
        arena.close();
        assertThatIllegalStateException().isThrownBy(() -> sums.getLong(0));
        assertThatIllegalStateException()
                .isThrownBy(() -> math.using(Workspace.temporary()).add(zeros, 7L));
    }
}
