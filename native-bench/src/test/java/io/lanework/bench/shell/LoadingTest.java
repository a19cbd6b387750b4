package io.lanework.bench.shell;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanework.arrow.ArrowTable;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.stream.IntStream;
import org.apache.arrow.compression.CommonsCompressionFactory;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.compression.CompressionUtil;
import org.apache.arrow.vector.ipc.ArrowFileWriter;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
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
        assertThat(table.column("n").values().toArray(JAVA_INT_UNALIGNED))
                .containsExactly(IntStream.range(0, batches).toArray());
        table.vectors().close();
    }

    @Test
    void namesAFileThatIsMissing() {
        String path = directory.resolve("absent").toString();
        assertThatThrownBy(() -> Loading.loadCsv(path)).hasMessageContaining(path);
        assertThatThrownBy(() -> Loading.loadArrow(path)).hasMessageContaining(path);
    }
}
