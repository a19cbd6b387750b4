package io.lanework.spark.internal.exchange;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanework.fixtures.OnEveryPath;
import io.lanework.kernels.Column;
import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.column.BatchData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.radix.internal.rows.RowBuffer;
import io.lanework.spark.internal.batch.Batches;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;

@OnEveryPath
class BlockFormatTest {
    private static final int ROWS = 300;

    /** Blocks of up to 40 rows start at any bit, and some have no nulls. */
    @Test
    void readsWhatWasWrittenAtEachWidth(SplittableRandom random) {
        for (int bits = 0; bits <= Long.SIZE; bits++) {
            long mask = bits == Long.SIZE ? -1 : (1L << bits) - 1;
            long least = random.nextBoolean() ? Long.MIN_VALUE : random.nextLong();
            long[] longs =
                    random.longs(ROWS).map(value -> least + (value & mask)).toArray();
            MemorySegment validity = MemorySegment.ofArray(random.longs(ROWS)
                    .map(word -> word | random.nextLong() | 0xFFFFFFFFL)
                    .toArray());
            List<Column> columns = List.of(
                    Column.of(longs),
                    Column.of(LongStream.of(longs)
                                    .mapToInt(value -> (int) value)
                                    .toArray())
                            .withValidity(validity, 3),
                    Column.ofBooleans(MemorySegment.ofArray(longs), 5, ROWS).withValidity(validity, 70),
                    Column.of(random.doubles(ROWS).toArray()),
                    Column.of(random.ints(ROWS, 0, 1 + 5 * bits)
                                    .mapToObj("é"::repeat)
                                    .toArray(String[]::new))
                            .withValidity(validity, 0));
            List<DataType> types = List.of(
                    DataTypes.LongType,
                    DataTypes.IntegerType,
                    DataTypes.BooleanType,
                    DataTypes.DoubleType,
                    DataTypes.StringType);

            List<Column> read = new ArrayList<>();
            new Batches(new BlockReader(types).read(encode(columns, random)), Long.MAX_VALUE)
                    .forEachRemaining(batch -> read.addAll(batch.columns()));
            assertThat(read.stream().map(BlockFormatTest::values).toList())
                    .isEqualTo(columns.stream().map(BlockFormatTest::values).toList());
        }
    }

    private static InternalRow[] encode(List<Column> columns, SplittableRandom random) {
        try (Operation operation = Operation.begin(Workspace.temporary())) {
            BatchData rows = BatchData.of(columns);
            RowBuffer buffer = new RowBuffer(rows.types(), operation);
            buffer.append(rows);
            BlockEncoder encoder = new BlockEncoder();
            List<InternalRow> blocks = new ArrayList<>();
            for (int first = 0, count; first < ROWS; first += count) {
                count = Math.min(ROWS - first, random.nextInt(1, 40));
                blocks.add(encoder.encode(buffer.view(), first, count, 0, 0).copy());
            }
            return blocks.toArray(InternalRow[]::new);
        }
    }

    private static List<String> values(Column column) {
        return IntStream.range(0, column.size())
                .mapToObj(row -> Arrays.deepToString(new Object[] {column.get(row)}))
                .toList();
    }
}
