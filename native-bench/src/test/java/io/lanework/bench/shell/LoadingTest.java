package io.lanework.bench.shell;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.flatbuffers.FlatBufferBuilder;
import io.lanework.arrow.ArrowTable;
import io.lanework.kernels.Column;
import io.lanework.kernels.Selections;
import io.lanework.sort.OrderBy;
import io.lanework.sort.Sorts;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.stream.IntStream;
import org.apache.arrow.compression.CommonsCompressionFactory;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.Footer;
import org.apache.arrow.flatbuf.MetadataVersion;
import org.apache.arrow.flatbuf.Schema;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.LargeListVector;
import org.apache.arrow.vector.complex.UnionVector;
import org.apache.arrow.vector.complex.impl.UnionLargeListWriter;
import org.apache.arrow.vector.compression.CompressionUtil;
import org.apache.arrow.vector.ipc.ArrowFileWriter;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.apache.arrow.vector.types.Types;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LoadingTest {
    /** More than one batch. */
    private static final int ROWS = 300_000;

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"csv", "parquet"})
    void loadsWhatDuckDbWrote(String format) throws Exception {
        Path file = directory.resolve("it's; data");
        try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duckDb.createStatement()) {
            statement.execute("COPY (SELECT i AS id, CASE WHEN i % 3 > 0 THEN 'a,' || i END AS text FROM range(" + ROWS
                    + ") t(i)) TO '" + file.toString().replace("'", "''") + "' (FORMAT " + format + ")");
        }
        ArrowTable table =
                format.equals("csv") ? Loading.loadCsv(file.toString()) : Loading.loadParquet(file.toString());
        try (VectorSchemaRoot rows = table.vectors()) {
            assertThat(IntStream.range(0, rows.getRowCount())
                            .mapToObj(row -> rows.getVector("id").getObject(row) + " "
                                    + rows.getVector("text").getObject(row))
                            .toList())
                    .isEqualTo(IntStream.range(0, ROWS)
                            .mapToObj(row -> row + " " + (row % 3 > 0 ? "a," + row : null))
                            .toList());
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 3})
    void loadsACompressedArrowFile(int batches) throws IOException {
        Path file = directory.resolve("data.arrow");
        try (IntVector values = new IntVector("n", Shell.allocator);
                VectorSchemaRoot batch = VectorSchemaRoot.of(values);
                ArrowFileWriter writer = new ArrowFileWriter(
                        batch,
                        null,
                        Channels.newChannel(Files.newOutputStream(file)),
                        null,
                        IpcOption.DEFAULT,
                        CommonsCompressionFactory.INSTANCE,
                        CompressionUtil.CodecType.LZ4_FRAME)) {
            writer.start();
            for (int index = 0; index < batches; index++) {
                values.allocateNew();
                values.setSafe(0, index);
                batch.setRowCount(1);
                writer.writeBatch();
            }
        }
        ArrowTable table = Loading.loadArrow(file.toString());
        assertThat(table.view("n").values().toArray(JAVA_INT_UNALIGNED))
                .containsExactly(IntStream.range(0, batches).toArray());
        table.vectors().close();
    }

    @Test
    void loadsALargeListFromTwoBatches() throws Exception {
        Path file = directory.resolve("lists.arrow");
        try (LargeListVector lists = LargeListVector.empty("list", Shell.allocator)) {
            lists.addOrGetVector(FieldType.nullable(Types.MinorType.INT.getType()));
            try (VectorSchemaRoot batch = VectorSchemaRoot.of(lists);
                    ArrowFileWriter writer =
                            new ArrowFileWriter(batch, null, Channels.newChannel(Files.newOutputStream(file)))) {
                for (int index = 0; index < 2; index++) {
                    lists.allocateNew();
                    UnionLargeListWriter list = lists.getWriter();
                    list.startList();
                    list.writeInt(index);
                    list.writeInt(7);
                    list.endList();
                    batch.setRowCount(1);
                    writer.writeBatch();
                }
            }
        }
        assertThat(shown(Loading.loadArrow(file.toString()))).isEqualTo("list\n[0, 7]\n[1, 7]\n");
    }

    @Test
    void refusesABigEndianFile() throws IOException {
        FlatBufferBuilder builder = new FlatBufferBuilder();
        int schema = Schema.createSchema(builder, Endianness.Big, Schema.createFieldsVector(builder, new int[0]), 0, 0);
        Footer.startFooter(builder);
        Footer.addVersion(builder, MetadataVersion.V5);
        Footer.addSchema(builder, schema);
        builder.finish(Footer.endFooter(builder));
        byte[] footer = builder.sizedByteArray();
        ByteBuffer bytes = ByteBuffer.allocate(footer.length + 18).order(ByteOrder.LITTLE_ENDIAN);
        bytes.put("ARROW1\0\0".getBytes(US_ASCII))
                .put(footer)
                .putInt(footer.length)
                .put("ARROW1".getBytes(US_ASCII));
        Path file = Files.write(directory.resolve("big.arrow"), bytes.array());
        assertThatThrownBy(() -> Loading.loadArrow(file.toString())).hasMessageContaining("is big-endian");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            200::UTINYINT | 200
            60000::USMALLINT | 60000
            4000000000::UINTEGER | 4000000000
            18446744073709551615::UBIGINT | 18446744073709551615
            [4000000000::UINTEGER, NULL] | [4000000000, null]
            {day: DATE '2024-03-04', n: 200::UTINYINT} | {day: 2024-03-04, n: 200}
            MAP {7: 8} | [{key: 7, value: 8}]
            TIME '10:11:12.5' | 10:11:12.500
            TIMESTAMP '1960-03-04 10:11:12.5' | 1960-03-04T10:11:12.500
            1.50::DECIMAL(5, 2) | 1.50
            'a'::BLOB | 0x61
            """)
    void showsValuesAndNotTheirBits(String expression, String expected) throws Exception {
        Path file = Files.createDirectory(directory.resolve("v=1")).resolve("[a].parquet");
        try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duckDb.createStatement()) {
            statement.execute("COPY (SELECT " + expression + " AS v) TO '" + file + "'");
        }
        assertThat(shown(Loading.loadParquet(file.toString()))).isEqualTo("v\n" + expected + "\n");
    }

    @Test
    void showsTheNullOfAUnion() throws Exception {
        UnionVector union = UnionVector.empty("u", Shell.allocator);
        union.allocateNew();
        union.setType(0, Types.MinorType.INT);
        union.getIntVector().setSafe(0, 7);
        union.setValueCount(2);
        assertThat(shown(ArrowTable.of(VectorSchemaRoot.of(union)))).isEqualTo("u\n7\nnull\n");
    }

    @Test
    void showsAndTakesTheRowsOfATopK() throws Exception {
        Column keys = Column.of(new int[] {30, 10, 20});
        int[] rows = Sorts.topK(OrderBy.of(keys), 2);
        assertThat(Printed.by(() -> Printing.show(rows))).isEqualTo("row INT\n0 1\n1 2\n");
        assertThat(Printed.by(() -> Printing.show(Selections.take(keys, rows, Arena.ofAuto()))))
                .isEqualTo("row INT\n0 10\n1 20\n");
    }

    private static String shown(ArrowTable table) throws Exception {
        try (VectorSchemaRoot _ = table.vectors()) {
            return Printed.by(() -> Printing.show(table));
        }
    }

    @Test
    void namesAFileThatIsMissing() {
        String path = directory.resolve("absent").toString();
        assertThatThrownBy(() -> Loading.loadCsv(path)).hasMessageContaining(path);
        assertThatThrownBy(() -> Loading.loadArrow(path)).hasMessageContaining(path);
    }
}
