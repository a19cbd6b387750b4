package io.lanework.bench.shell;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanework.arrow.ArrowTable;
import io.lanework.joins.Comparison;
import io.lanework.sort.SortOrder;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.duckdb.DuckDBResultSet;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SavingTest {
    /** More than one batch. */
    private static final String MANY_TYPES = """
            SELECT i AS id, IF(i % 5 = 0, NULL, '=é,"' || i) AS "it's a ""long"" text", '' AS empty, i % 3 = 0 AS flag,
              (i % 100)::TINYINT AS tiny, i::UBIGINT + 18000000000000000000::UBIGINT AS huge,
              IF(i % 7 = 0, 'nan'::DOUBLE, -i / 3) AS real, (i / 8)::DECIMAL(30, 3) AS exact, DATE '1969-12-01' + i::INT AS day,
              make_timestamp_ns(i * 1000000007) AS nanos, to_timestamp(i) AS instant, encode('b' || i) AS bytes,
              [i, NULL] AS list, {'a': i, 'b': 's' || i} AS struct, MAP {i: 'm'} AS map FROM range(17000) t(i)""";

    @TempDir
    Path directory;

    private final long allocatedBefore = Shell.allocator.getAllocatedMemory();
    private final List<VectorSchemaRoot> open = new ArrayList<>();

    @AfterEach
    void leavesNothingAllocated() {
        open.forEach(VectorSchemaRoot::close);
        assertThat(Shell.allocator.getAllocatedMemory()).isEqualTo(allocatedBefore);
    }

    private ArrowTable own(ArrowTable table) {
        open.add(table.vectors());
        return table;
    }

    private ArrowTable query(String sql) throws Exception {
        try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duckDb.createStatement();
                ArrowReader reader = (ArrowReader)
                        ((DuckDBResultSet) statement.executeQuery(sql)).arrowExportStream(Shell.allocator, 1 << 16)) {
            return own(ArrowTable.readAll(reader, Shell.allocator));
        }
    }

    private static List<String> rows(VectorSchemaRoot batch) {
        return IntStream.range(0, batch.getRowCount())
                .mapToObj(row -> Arrays.deepToString(batch.getFieldVectors().stream()
                        .map(vector -> vector.getObject(row))
                        .toArray()))
                .toList();
    }

    private String path(String name) {
        return directory.resolve(name).toString();
    }

    @ParameterizedTest
    @CsvSource({"parquet,3", "parquet,17000", "arrow,3", "arrow,17000"})
    void loadsBackTheSame(String format, int leastId) throws Exception {
        ArrowTable chain = query(MANY_TYPES)
                .filter("id", Comparison.GREATER_OR_EQUAL, leastId)
                .sort("id", SortOrder.DESCENDING)
                .toTable();
        String path = path("it's [a] *file?");
        if (format.equals("parquet")) {
            Saving.saveParquet(chain, path);
        } else {
            Saving.saveArrow(chain, path);
        }
        VectorSchemaRoot loaded = own(format.equals("parquet") ? Loading.loadParquet(path) : Loading.loadArrow(path))
                .vectors();
        VectorSchemaRoot expected = query("FROM (" + MANY_TYPES + ") WHERE id >= " + leastId + " ORDER BY id DESC")
                .vectors();
        assertThat(loaded.getSchema()).isEqualTo(expected.getSchema());
        assertThat(rows(loaded).equals(rows(expected))).isTrue();
        assertThat(directory.toFile().list()).hasSize(1);
    }

    @Test
    void keepsWhatStartsLikeAFormulaAsText() throws Exception {
        ArrowTable table = query("""
                SELECT unnest(['=1+1', '+1', '-1', '@A1', chr(9) || 'a', chr(13) || 'a', '  =A1', '＝A1', 'a=b;=c', 'say "hi"', '', NULL])
                  AS "=name", -1.5 AS "-n;=1", encode('=A1') AS bytes, '@'::ENUM('@') AS "a""b"
                """);
        Saving.saveCsv(table, path("out.csv"));
        StringBuilder expected = new StringBuilder("\"'=name\",\"'-n;=1\",\"bytes\",\"a\"\"b\"\n");
        for (String text : List.of(
                "'=1+1", "'+1", "'-1", "'@A1", "'\ta", "'\ra", "'  =A1", "'＝A1", "a=b;=c", "say \"\"hi\"\"", "")) {
            expected.append('"' + text + "\",-1.5,\"'=A1\",\"'@\"\n");
        }
        assertThat(Files.readString(directory.resolve("out.csv"))).isEqualTo(expected + ",-1.5,\"'=A1\",\"'@\"\n");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 40_000})
    void writesAllRowsOfACsvFileInOrder(int count) throws Exception {
        Saving.saveCsv(query("SELECT i AS n FROM range(50000) t(i)").limit(count), path("out.csv"));
        assertThat(Files.readAllLines(directory.resolve("out.csv"))
                        .equals(IntStream.range(-1, count)
                                .mapToObj(row -> row < 0 ? "\"n\"" : "" + row)
                                .toList()))
                .isTrue();
    }

    @Test
    void replacesAFileOnlyWhenAskedAndOnlyByAWholeOne() throws Exception {
        Path file = Files.writeString(directory.resolve("old"), "old");
        ArrowTable table = query("SELECT 1 AS n, [INTERVAL 1 MICROSECOND] AS spans");
        assertThatThrownBy(() -> Saving.saveCsv(table, file.toString()))
                .isInstanceOf(FileAlreadyExistsException.class)
                .hasMessageContaining("REPLACE_EXISTING");
        assertThatThrownBy(() -> Saving.saveParquet(table, file.toString(), REPLACE_EXISTING))
                .hasMessageContainingAll("'spans.", "Interval", "saveArrow");
        assertThat(file).hasContent("old");
        Saving.saveCsv(table.select("n"), file.toString(), REPLACE_EXISTING);
        assertThat(file).hasContent("\"n\"\n1\n");
        assertThatThrownBy(() -> Saving.saveArrow(table, directory.toString(), REPLACE_EXISTING))
                .hasMessageContaining("is a folder");
        assertThatThrownBy(() -> Saving.saveArrow(table, path("absent/file")))
                .hasMessageContainingAll("absent", "no such folder");
        assertThat(directory.toFile().list()).containsExactly("old");
    }

    @Test
    void refusesParquetThatWouldLoadBackOtherwise() throws Exception {
        ArrowTable names = query("SELECT 1 AS id")
                .join(query("SELECT 1 AS ID"), "id", "ID")
                .toTable();
        assertThatThrownBy(() -> Saving.saveParquet(names, path("out"))).hasMessageContainingAll("'ID'", "renamed");
        Saving.saveCsv(names, path("out"));
        assertThat(directory.resolve("out")).hasContent("\"id\",\"ID\"\n1,1\n");

        FieldType ordered = new FieldType(true, new ArrowType.Int(32, true), null, Map.of("lanework:order", "any"));
        try (IntVector levels = new IntVector(new Field("level", ordered, null), Shell.allocator)) {
            assertThatThrownBy(() -> Saving.saveParquet(ArrowTable.of(VectorSchemaRoot.of(levels)), path("levels")))
                    .hasMessageContainingAll("'level'", "order");
        }
    }
}
