package io.lanework.arrow;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.lanework.joins.Comparison;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.ExtensionTypeVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float2Vector;
import org.apache.arrow.vector.VariableWidthFieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.extension.UuidType;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A filter's constant either means what it says for the column's type, or is refused. */
class ConstantsTest {
    private static final List<Object> NUMBERS =
            List.of((byte) 2, (short) 2, 2, 2L, 2f, 2.0, BigInteger.TWO, new BigDecimal("2.000"));

    /** The UUID has these letters as its bytes. */
    private static final String TEXT = "aaaaaaaabbbbbbbb";

    private static final byte[] BYTES = TEXT.getBytes(UTF_8);
    private static final UUID ID = new UUID(0x6161616161616161L, 0x6262626262626262L);
    private static final LocalDate DAY = LocalDate.ofEpochDay(2);
    private static final LocalTime TIME = LocalTime.ofSecondOfDay(2);
    private static final Duration SPAN = Duration.ofSeconds(2);
    private static final Instant INSTANT = Instant.ofEpochSecond(2);
    private static final LocalDateTime LOCAL = LocalDateTime.ofEpochSecond(2, 0, ZoneOffset.UTC);

    private final BufferAllocator allocator = new RootAllocator();

    @AfterEach
    void leavesNothingAllocated() {
        allocator.close();
    }

    @Test
    void findsOrRefusesEachConstantInEachType() {
        for (int bits = 8; bits <= 64; bits *= 2) {
            check(new ArrowType.Int(bits, true), 2, NUMBERS);
            check(new ArrowType.Int(bits, false), 2, NUMBERS);
        }
        check(new ArrowType.FloatingPoint(FloatingPointPrecision.HALF), Float.floatToFloat16(2), NUMBERS);
        check(new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE), Float.floatToIntBits(2), NUMBERS);
        check(new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE), Double.doubleToLongBits(2), NUMBERS);
        check(new ArrowType.Decimal(9, 2, 128), 200, NUMBERS);
        check(new ArrowType.Bool(), 1, List.of(true));
        check(new ArrowType.Date(DateUnit.DAY), 2, List.of(DAY));
        check(new ArrowType.Date(DateUnit.MILLISECOND), 2 * 86_400_000, List.of(DAY));
        long ticks = 2;
        for (TimeUnit unit : TimeUnit.values()) {
            check(new ArrowType.Time(unit, ticks <= 2000 ? 32 : 64), ticks, List.of(TIME));
            check(new ArrowType.Duration(unit), ticks, List.of(SPAN));
            check(new ArrowType.Timestamp(unit, null), ticks, List.of(LOCAL));
            check(new ArrowType.Timestamp(unit, "Asia/Tokyo"), ticks, List.of(INSTANT));
            ticks *= 1000;
        }
        List.of(new ArrowType.Utf8(), new ArrowType.LargeUtf8(), new ArrowType.Utf8View())
                .forEach(type -> check(type, 0, List.of(TEXT, BYTES)));
        List.of(
                        new ArrowType.Binary(),
                        new ArrowType.LargeBinary(),
                        new ArrowType.BinaryView(),
                        new ArrowType.FixedSizeBinary(16))
                .forEach(type -> check(type, 0, List.of(TEXT, BYTES, ID)));
        check(UuidType.INSTANCE, 0, List.of(BYTES, ID));
    }

    /** The column has a null, and a row with the given bits or with {@link #BYTES}. */
    private void check(ArrowType type, long bits, List<Object> equal) {
        List<Object> constants = new ArrayList<>(NUMBERS);
        constants.addAll(List.of(true, TEXT, BYTES, ID, DAY, TIME, SPAN, INSTANT, LOCAL, 'a'));
        try (FieldVector vector = Field.nullable("c", type).createVector(allocator)) {
            vector.setValueCount(2);
            switch (vector instanceof ExtensionTypeVector<?> extension ? extension.getUnderlyingVector() : vector) {
                case BitVector booleans -> booleans.set(0, (int) bits);
                case BaseFixedWidthVector fixed -> {
                    fixed.setIndexDefined(0);
                    for (int i = 0; i < fixed.getTypeWidth(); i++) {
                        fixed.getDataBuffer().setByte(i, bits == 0 ? BYTES[i] : i < 8 ? (int) (bits >> (8 * i)) : 0);
                    }
                }
                case FieldVector strings -> ((VariableWidthFieldVector) strings).setSafe(0, BYTES);
            }
            vector.setValueCount(2);
            ArrowTable table = ArrowTable.of(VectorSchemaRoot.of(vector));
            for (Object constant : constants) {
                for (Comparison comparison : Comparison.values()) {
                    if (equal.contains(constant)) {
                        boolean passes = comparison != Comparison.NOT_EQUAL
                                && comparison.name().endsWith("EQUAL");
                        assertThat(table.filter("c", comparison, constant).size())
                                .as("%s %s %s", type, comparison, constant)
                                .isEqualTo(passes ? 1 : 0);
                    } else {
                        assertThatIllegalArgumentException()
                                .as("%s %s", type, constant)
                                .isThrownBy(() -> table.filter("c", comparison, constant))
                                .withMessageContainingAll("column 'c' " + type, "pass one of type");
                    }
                }
            }
        }
    }

    @Test
    void roundsAConstantToTheNearestHalfFloat() {
        float[] values = {0.1f, 1, 1 + 0x1p-10f, 1 + 0x1p-9f};
        try (Float2Vector halves = new Float2Vector("h", allocator)) {
            IntStream.range(0, values.length).forEach(row -> halves.setSafe(row, Float.floatToFloat16(values[row])));
            halves.setValueCount(values.length);
            ArrowTable table = ArrowTable.of(VectorSchemaRoot.of(halves));
            for (Object tenth : List.of(0.1, 0.1f, new BigDecimal("0.1"))) {
                assertThat(table.filter("h", Comparison.EQUAL, tenth).size()).isOne();
                assertThat(table.filter("h", Comparison.GREATER_OR_EQUAL, tenth).size())
                        .isEqualTo(4);
            }
            // As floats, these would be ties, and go to the even half.
            for (double nearThird : new double[] {1 + 0x1p-11 + 0x1p-40, 1 + 0x3p-11 - 0x1p-40}) {
                assertThat(table.filter("h", Comparison.EQUAL, nearThird)
                                .view("h")
                                .get(0))
                        .isEqualTo(values[2]);
            }
        }
    }
}
