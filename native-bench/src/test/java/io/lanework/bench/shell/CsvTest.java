package io.lanework.bench.shell;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.lanework.arrow.ArrowTable;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvTest {
    private static final String CLEAN = """
            year,name,price,day
            1,Café €,1.5,2024-03-04
            2,"b ""x"" y",2.25,2024-12-01
            3,#d,3,
            """;
    private static final String TABLE = """
            3 rows of year BIGINT, name VARCHAR, price DOUBLE, day DATE
            year name price day
            1 Café € 1.5 2024-03-04
            2 b "x" y 2.25 2024-12-01
            3 #d 3.0 null
            """;

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"year=2020/a.csv", "data[1].csv", "data?.csv", "d*.csv", "it's \"a\" file"})
    void readsTheOneFileNamed(String name) throws Exception {
        write("data1.csv", "other\n7\n", UTF_8);
        assertThat(tableOf(write(name, CLEAN, UTF_8), Map.of())).isEqualTo(TABLE);
    }

    static Stream<String> plainVariants() {
        return Stream.of(
                CLEAN.replace(',', ';'),
                CLEAN.replace(',', '\t'),
                CLEAN.replace("\n", "\r\n"),
                "\uFEFF" + CLEAN,
                CLEAN + "\n\n",
                CLEAN.strip(),
                "Sales\n" + CLEAN,
                CLEAN.replace("2024-03-04", "2024/03/04").replace("2024-12-01", "2024/12/01"));
    }

    @ParameterizedTest
    @MethodSource("plainVariants")
    void needsNoOption(String text) throws Exception {
        assertThat(tableOf(write("a.csv", text, UTF_8), Map.of())).isEqualTo(TABLE);
    }

    static Stream<Arguments> refusedVariants() {
        Charset windows = Charset.forName("windows-1252");
        return Stream.of(
                arguments("Sales, 2024\n" + CLEAN, UTF_8, "Line: 2", "skip", 1),
                arguments(CLEAN.replace("3,\n", "3\n"), UTF_8, "Line: 4", "null_padding", true),
                arguments(CLEAN + "# checked\n", UTF_8, "Line: 5", "comment", null),
                arguments(CLEAN + "4,e,5,2024-01-01,surplus\n", UTF_8, "Line: 5", "null_padding", null),
                arguments("name\nAl\nSmith, Bo\n", UTF_8, "line 3 has 2", "delim", null),
                arguments("a,b\n1,'x,y'\n", UTF_8, "Line: 2", "quote", null),
                arguments(CLEAN, windows, "not utf-8", "encoding", "windows-1252"),
                arguments(CLEAN, UTF_16, "not utf-8", "encoding", "UTF-16"),
                arguments(CLEAN.replaceFirst("\n", "\r\n"), UTF_8, "mixed line ends", "strict_mode", false));
    }

    /** A {@code value} for the option gives the clean file's table. */
    @ParameterizedTest
    @MethodSource("refusedVariants")
    void namesTheCauseAndTheOption(String text, Charset charset, String cause, String option, Object value)
            throws Exception {
        String path = write("a.csv", text, charset);
        assertThatThrownBy(() -> Loading.loadCsv(path))
                .hasMessageContainingAll(path, cause, "Map.of(\"" + option + "\"");
        if (value != null) {
            assertThat(tableOf(path, Map.of(option, value))).isEqualTo(TABLE);
        }
    }

    static Stream<Arguments> ambiguousVariants() {
        return Stream.of(
                arguments(CLEAN.replace(',', ';').replace('.', ','), "1,5", "decimal_separator", ","),
                arguments(
                        CLEAN.replace("2024-03-04", "4/3/2024").replace("2024-12-01", "1/12/2024"),
                        "4/3/2024",
                        "dateformat",
                        "%d/%m/%Y"),
                arguments(
                        CLEAN.replace("2024-03-04", "04-03-24").replace("2024-12-01", "01-12-24"),
                        "04-03-24",
                        "dateformat",
                        "%d-%m-%y"),
                arguments(CLEAN.replace("3,\n", "3,NA\n"), "NA", "nullstr", List.of("", "NA")),
                arguments("Sales,,,\n" + CLEAN, "price", "skip", 1));
    }

    @ParameterizedTest
    @MethodSource("ambiguousVariants")
    void keepsTextAndNamesTheOption(String text, String kept, String option, Object value) throws Exception {
        String path = write("a.csv", text, UTF_8);
        assertThat(printed(path, Map.of())).contains(kept, option);
        assertThat(tableOf(path, Map.of(option, value))).isEqualTo(TABLE);
    }

    @Test
    void losesNoFieldAndNoDigit() throws Exception {
        assertThat(tableOf(write("a.csv", "a,b\n1,2\n3,4,5\n6,7\n", UTF_8), Map.of("null_padding", true)))
                .endsWith("1 2 null\n3 4 5\n6 7 null\n");
        assertThat(tableOf(write("a.csv", "a\n2\n" + "1".repeat(41), UTF_8), Map.of()))
                .endsWith("\n2\n" + "1".repeat(41) + "\n");
        String wide = write("a.csv", "a\n1234567890123456.78\n", UTF_8);
        assertThat(printed(wide, Map.of())).contains("keep 15 digits");
        assertThat(tableOf(
                        wide, Map.of("auto_detect", false, "header", true, "columns", Map.of("a", "DECIMAL(20, 2)"))))
                .endsWith("1234567890123456.78\n");
    }

    @Test
    void guessesNoTimestamps() throws Exception {
        assertThat(tableOf(write("a.csv", "at,n\n3/4/2024 10:00:00,1\n", UTF_8), Map.of()))
                .contains("at VARCHAR", "3/4/2024 10:00:00");
        assertThat(tableOf(write("a.csv", "at,n\n2024-04-03T10:00:00.5,1\n", UTF_8), Map.of()))
                .contains("at TIMESTAMP,", "2024-04-03T10:00:00.500 1");
    }

    @Test
    void takesNoRowForARemark() throws Exception {
        assertThat(tableOf(write("a.csv", "tag,n\na,1\n#b,2\nc,3\n", UTF_8), Map.of()))
                .contains("3 rows", "#b 2");
    }

    @Test
    void infersTypesFromAllRows() throws Exception {
        ArrowTable table = Loading.loadCsv(write("a.csv", "n\n" + "1\n".repeat(100_000) + "1.5\n", UTF_8));
        try (VectorSchemaRoot rows = table.vectors()) {
            assertThat(rows.getVector("n").getObject(100_000)).isEqualTo(1.5);
        }
    }

    @Test
    void passesOptionsAsText() throws Exception {
        String path = write("a.csv", "a,b\n') --,1\n", UTF_8);
        assertThat(tableOf(path, Map.of("nullstr", "') --", "types", Map.of("b", "DOUBLE"))))
                .endsWith("null 1.0\n");
        assertThatThrownBy(() -> Loading.loadCsv(path, Map.of("skip\" = 1) --", 1)))
                .hasMessageContaining("Invalid named parameter");
    }

    private String write(String name, String text, Charset charset) throws IOException {
        Path file = directory.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text, charset).toString();
    }

    /** The schema and the rows, without the hints between them. */
    private static String tableOf(String path, Map<String, ?> options) throws Exception {
        return printed(path, options).replaceAll("(?m)^(The|Numbers) .*\n", "");
    }

    private static String printed(String path, Map<String, ?> options) throws Exception {
        return Printed.by(() -> {
            ArrowTable table = Loading.loadCsv(path, options);
            Printing.show(table);
            table.vectors().close();
        });
    }
}
