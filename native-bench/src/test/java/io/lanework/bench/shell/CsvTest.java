package io.lanework.bench.shell;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.lanework.arrow.ArrowTable;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jdk.jshell.JShell;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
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
            year name price day
            1 Café € 1.5 2024-03-04
            2 b "x" y 2.25 2024-12-01
            3 #d 3.0 null
            Int(64, true) | Utf8 | FloatingPoint(DOUBLE) | Date(DAY)
            """;

    private static final JShell SHELL =
            JShell.builder().executionEngine("local").build();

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
                "\n\n" + CLEAN,
                CLEAN.replace("1.5", " 1.5"),
                CLEAN.replace("1.5", "15e-1"),
                CLEAN.replace("\n2,", "\n\n2,"),
                CLEAN.replace("2024-03-04", "2024/03/04").replace("2024-12-01", "2024/12/01"));
    }

    @ParameterizedTest
    @MethodSource("plainVariants")
    void needsNoOption(String text) throws Exception {
        assertThat(load(text, Map.of())).isEqualTo(new Loaded("", TABLE));
    }

    static Stream<Arguments> variantsToEdit() {
        String pairs = "k,v\na,1\nb,2\n";
        return Stream.of(
                arguments(
                        CLEAN.replace("Café €", "Café €\u00a0"),
                        "\"name\" stays text: \"Café €\u00a0\" starts or ends",
                        3),
                arguments(CLEAN.replace("1.5", " 1.5 "), "\"price\" stays text: \" 1.5 \" starts or ends", 3),
                arguments(CLEAN + ",,,\n, ,,\n", "Row 4 is empty", 5),
                arguments(CLEAN.replace("\n2,", "\n,,,\n2,"), "Row 2 is empty", 4),
                arguments(CLEAN.replace("\n", ",,\n"), "\"column5\" has no heading", 3),
                arguments(CLEAN + "Total,,6.75,\n", "\"year\" has \"Total\" in row 4", 4),
                arguments(CLEAN + "Razem,,6.75,\n", "\"year\" has \"Razem\" in row 4", 4),
                arguments(pairs + ",3\n", "\"v\" has \"3\" in row 3", 3),
                arguments("k,v\na,1\nSubtotal,1\nb,2\nSubtotal,2\nGrand Total,3\n", "\"Grand Total\" in row 5", 5),
                arguments("k,v,w\na,1,5\nb,2,7\nSource: us,,\n", "\"Source: us\" in row 3", 3),
                arguments("k;v\na;1,5\nb;2\nSumme;3,5\n", "\"Summe\" in row 3", 3));
    }

    /** DuckDB has no option for these. */
    @ParameterizedTest
    @MethodSource("variantsToEdit")
    void keepsEveryRowAndNamesTheEdit(String text, String message, int rows) throws Exception {
        Loaded loaded = load(text, Map.of());
        assertThat(loaded.messages).contains(message, " the file");
        assertThat(loaded.table).hasLineCount(rows + 2);
    }

    @Test
    void keepsSpacesOnRequest() throws Exception {
        String path = write("a.csv", "a,b\n x , y \n", UTF_8);
        Map<String, ?> options = Map.of("types", Map.of("a", "VARCHAR"));
        assertThat(loadFile(path, options).messages).startsWith("Column \"b\"").hasLineCount(1);
        try (VectorSchemaRoot rows = Loading.loadCsv(path, options).vectors()) {
            assertThat(rows.contentToTSVString()).isEqualTo("a\tb\n x \t y \n");
        }
    }

    static Stream<Arguments> refusedVariants() {
        Charset windows = Charset.forName("windows-1252");
        return Stream.of(
                arguments("Sales\n\nk,v\n1,2\n3,4\nSource: us\n", UTF_8, "Line: 3", "skip", null),
                arguments("Sales, 2024\n" + CLEAN, UTF_8, "Line: 2", "skip", 1),
                arguments(CLEAN.replace("3,\n", "3\n"), UTF_8, "Line: 4", "null_padding", true),
                arguments(CLEAN + "# checked\n", UTF_8, "Line: 5", "comment", null),
                arguments(CLEAN + "4,e,5,2024-01-01,surplus\n", UTF_8, "Line: 5", "null_padding", null),
                arguments("name\nAl\nSmith, Bo\n", UTF_8, "Line: 3", "delim", null),
                arguments("a,b\n1,'x,y'\n", UTF_8, "Line: 2", "quote", null),
                arguments("sep=;\n" + CLEAN.replace(',', ';'), UTF_8, "Line: 2", "skip", 1),
                arguments(CLEAN.replace("\n2,", "\n  \n2,"), UTF_8, "Line: 3", "null_padding", null),
                arguments("a,b\n1,2\n", Charset.forName("UTF-16LE"), "not utf-8", "encoding", null),
                arguments(
                        "\uFEFF" + CLEAN.replace(',', '\t'),
                        Charset.forName("UTF-16LE"),
                        "not utf-8",
                        "encoding",
                        "UTF-16"),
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

    /** A column's values as saved, the value that the message must name, and the values as a clean file has them. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            1.5;n/a;3 | n/a | 1.5;;3
            NA;NA;NA;3;4 | NA | ;;;3;4
            7;#DIV/0!;-;9 | #DIV/0! | 7;;;9
            7;pending;9 | pending | 7;;9
            3;1,5;-2,25 | 1,5 | 3;1.5;-2.25
            1,234.5;2 | 1,234.5 | 1234.5;2
            1,500,000;35 | 1,500,000 | 1500000;35
            12,34,567;35 | 12,34,567 | 1234567;35
            1.234,5;2 | 1.234,5 | 1234.5;2
            1 234,5;2 000 | 1 234,5 | 1234.5;2000
            1'234.5;2'000 | 1'234.5 | 1234.5;2000
            2024-03-04;n/a | n/a | 2024-03-04;
            4/3/2024;1/12/2024 | 4/3/2024 | 2024-03-04;2024-12-01
            12/31/2024;1/2/2024 | 12/31/2024 | 2024-12-31;2024-01-02
            04-03-24;01-12-24 | 04-03-24 | 2024-03-04;2024-12-01
            31.12.2024 | 31.12.2024 | 2024-12-31
            4-Mar-24;1-Dec-24 | 4-Mar-24 | 2024-03-04;2024-12-01
            March 4, 2024;May 1, 2024 | March 4, 2024 | 2024-03-04;2024-05-01
            3/4/2024 10:00:00 | 3/4/2024 10:00:00 | 2024-04-03 10:00:00
            12/31/2024 1:05 PM | 12/31/2024 1:05 PM | 2024-12-31 13:05:00
            """)
    void namesTheColumnTheValueAndAnOptionThatWorks(String saved, String value, String clean) throws Exception {
        String messages = load(column(saved), Map.of()).messages;
        assertThat(messages).contains("Column \"v\"", '"' + value + '"').hasLineCount(1);
        Loaded expected = load(column(clean), Map.of());
        assertThat(expected.messages).isEmpty();
        assertThat(load(column(saved), advised(messages))).isEqualTo(expected);
    }

    static Stream<Arguments> misshapenVariants() {
        String pairs = "k,v\na,1\nb,2\n";
        return Stream.of(
                arguments("Sales\n" + CLEAN, "\"year,name,price,day\" in row 1", CLEAN),
                arguments("Sales,,,\n" + CLEAN, "\"year\" in row 1", CLEAN),
                arguments("Sales,,,\n,,,\n" + CLEAN, "\"year\" in row 2", CLEAN),
                arguments("Sales,,,\n\n" + CLEAN, "\"year\" in row 1", CLEAN),
                arguments("Sales,,\n,,\n,k,v\n,a,1\n,b,2\n", "\"k\" in row 2", ",k,v\n,a,1\n,b,2\n"),
                arguments("Sales,March\n" + pairs, "\"k\" in row 1", pairs),
                arguments("sep=;\n" + pairs.replace(',', ';'), "\"k\" in row 1", pairs),
                arguments("Sales\n\nk,v\na,b\n", "Line: 3", "k,v\na,b\n"),
                arguments(CLEAN.replace(",", ", "), "\"name\" stays text: \" Café €\"", CLEAN),
                arguments(CLEAN.replace(",", "; "), "\"name\" stays text: \" Café €\"", CLEAN),
                arguments(column("1,5;n/a;2"), "\"n/a\" is no number", column("1.5;;2")),
                arguments(column("1.5;NaN;n/a"), "\"n/a\" is no number", column("1.5;NaN;")),
                arguments(column("31.12.2024;-"), "\"-\" is no date", column("2024-12-31;")),
                arguments("k,2023\na,1\n", "taken for a row", "k,\"2023\"\na,1\n"));
    }

    /** Follows the messages as a user would, until none asks for an option. */
    @ParameterizedTest
    @MethodSource("misshapenVariants")
    void leadsToTheCleanTable(String text, String message, String clean) throws Exception {
        Map<String, Object> options = new HashMap<>();
        Loaded loaded = loadOrRefusal(text, options);
        assertThat(loaded.messages).contains(message);
        for (int round = 0; round < 3 && !advised(loaded.messages).isEmpty(); round++) {
            options.putAll(advised(loaded.messages));
            loaded = loadOrRefusal(text, options);
        }
        assertThat(advised(loaded.messages)).isEmpty();
        assertThat(loaded.table).isEqualTo(load(clean, Map.of("header", true)).table);
    }

    @Test
    void offersBothReadingsOfAnAmbiguousValue() throws Exception {
        assertThat(load(column("3/4/2024"), Map.of()).messages).contains("%d/%m/%Y", "%m/%d/%Y");
        assertThat(load(column("1,200;35"), Map.of()).messages)
                .contains("Map.of(\"decimal_separator\", \",\") or ", "\"thousands\", \",\")");
        String points = "k;v\na;1.200\nb;35\n";
        assertThat(load(points, Map.of()).messages).contains("\"1.200\"", "\"thousands\", \".\"");
        assertThat(load(points, Map.of("decimal_separator", ".")).table).contains("a 1.2\n");
        assertThat(load(points, Map.of("decimal_separator", ",", "thousands", ".")).table)
                .contains("a 1200\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            2\u00a0000;3\u202f000 | 2\u00a0000
            2’000;5 | 2’000
            $1,200.50;($3.00);-$4 | $1,200.50
            5,5 €;-6 € | 5,5 €
            25%;5.5% | 25%
            12 kg;5 kg | 12 kg
            4;−3 | −3
            1;about 2;3 | about 2
            $5;€6 | $5
            2;30.75-;4 | 30.75-
            2024-02-28;2024-02-30 | 2024-02-30
            2024-01-01 10:00+02;2024-01-01 11:00 | 2024-01-01 11:00
            1;1e-999 | 1e-999
            2;11111111111111111111111111111111111111111 | 11111111111111111111111111111111111111111
            """)
    void keepsAsTextWhatNoOptionCanRead(String saved, String value) throws Exception {
        Loaded loaded = load(column(saved), Map.of());
        assertThat(loaded.messages)
                .contains("Column \"v\"", '"' + value + '"', "Map.of(\"types\", Map.of(\"v\", \"VARCHAR\"))");
        assertThat(loaded.table).contains(saved.split(";")).endsWith("Utf8\n");
        assertThat(load(column(saved), Map.of("types", Map.of("v", "VARCHAR"))))
                .isEqualTo(new Loaded("", loaded.table));
    }

    @Test
    void bendsNoValueToAnOption() throws Exception {
        assertThat(load(column("1,5;2,25"), Map.of("thousands", ",")).table).contains("1,5", "2,25");
        assertThat(load(column("4/3/24"), Map.of("dateformat", "%d/%m/%Y")).table)
                .contains("4/3/24");
        assertThat(load("a,b\n31/12/2024,2024-01-02\n", Map.of("dateformat", "%d/%m/%Y")).table)
                .endsWith("2024-12-31 2024-01-02T00:00\nDate(DAY) | Timestamp(MICROSECOND, null)\n");
    }

    /** Each value shows as it is written. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            007;12 | Utf8
            -007;12 | Utf8
            +4712345678;+4812345678 | Utf8
            0x1F;0b11 | Utf8
            12E3;1E5 | Utf8
            1-2-3;4-5-6 | Utf8
            F;F | Utf8
            NO;NO | Utf8
            A1;B2;12 Main St | Utf8
            1.2.3;192.168.100.5;555-1234 | Utf8
            true;false | Bool
            9223372036854775807;-9223372036854775808 | Int(64, true)
            12345678901234567890;1 | Decimal(38, 0, 128)
            0.30000000000000004;5.684341886080802E-14;NaN | FloatingPoint(DOUBLE)
            2024-04-03T10:00:00.500 | Timestamp(MICROSECOND, null)
            """)
    void losesNoDigitOfACleanColumn(String values, String type) throws Exception {
        assertThat(load(column(values), Map.of()))
                .isEqualTo(new Loaded("", "k v\nx " + values.replace(";", "\nx ") + "\nUtf8 | " + type + "\n"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1234567890123456.78;1.25 | Decimal(38, 2, 128)
            9007199254740993.0;0.5 | Decimal(38, 1, 128)
            0.1000000000000000001;0.0000000000000000000 | Decimal(38, 19, 128)
            2024-04-03T10:00:00.123456789 | Timestamp(NANOSECOND, null)
            10:00:00.123456789;10:30 | Time(NANOSECOND, 64)
            """)
    void namesTheTypeThatRoundsNothing(String values, String type) throws Exception {
        String rows = "k v\nx " + values.replace(";", "\nx ") + "\nUtf8 | ";
        Loaded loaded = load(column(values), Map.of());
        assertThat(loaded.table).isEqualTo(rows + "Utf8\n");
        assertThat(loaded.messages).contains("Column \"v\"", values.split(";", -1)[0]);
        assertThat(load(column(values), advised(loaded.messages))).isEqualTo(new Loaded("", rows + type + "\n"));
    }

    @Test
    void readsADoubleThatIsPrintedInFullAsOne() throws Exception {
        assertThat(load(column("1.000000000000000056e-01;0.10000000000000001"), Map.of()))
                .isEqualTo(load(column("0.1;0.1"), Map.of()));
    }

    @Test
    void namesHeadingsThatAreRepeatedOrEmpty() throws Exception {
        String text = "a,a,,A\n1,2,3,4\n";
        assertThat(load(text, Map.of()).messages)
                .contains(
                        "\"a_1\" is named as DuckDB names a repeated heading",
                        "\"column2\" has no heading",
                        "\"A_2\" is named",
                        "Map.of(\"names\"");
        assertThat(load(text, Map.of("names", List.of("p", "q", "r", "s"))))
                .isEqualTo(load("p,q,r,s\n1,2,3,4\n", Map.of()));
        assertThat(load("a,a_2,column3,nth,c0\n1,2,3,4,5\n", Map.of()))
                .matches(loaded -> loaded.messages.isEmpty() && loaded.table.contains("\n1 2 3 4 5\n"));
        assertThat(load("a,a_1,column2\n1,2,3\n", Map.of()).messages).contains("\"a_1\"", "\"column2\"");
    }

    @Test
    void noticesAFirstRowOrADelimiterThatWasMistaken() throws Exception {
        assertThat(load("Al;1,5\nBo;2,5\n", Map.of()).messages).contains("Map.of(\"delim\", \";\")");
        assertThat(load("Al;1,5\nBo;2,5\n", Map.of("delim", ";")).messages).contains("Map.of(\"header\", false)");
    }

    @ParameterizedTest
    @ValueSource(strings = {"a,b\n1,2\n3,\"4\" y\n5,6\n", "a, b\n1, \"x\" y\n3, 4\n5, 6\n"})
    void noticesLinesThatAStrayQuoteLeftWhole(String text) throws Exception {
        assertThat(load(text, Map.of()).messages).contains("several fields", "Map.of(\"quote\", \"\")");
        assertThat(load(text, Map.of("quote", "")).table).startsWith("a b\n").contains("\n5 6\n");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "name\n\"Smith, Bo\"\n\"Lee, Al\"\n",
                "id,n\n1,1\n2,2\n3,3\n",
                "k,v\na,1.200\nb,35\n",
                "a,b,c\nx,1,2\ny,,\n"
            })
    void saysNothingOfACleanFileThatResemblesAFault(String text) throws Exception {
        assertThat(load(text, Map.of()).messages).isEmpty();
    }

    @Test
    void namesTheFirstOfManyBadLines() throws Exception {
        String text = "a,b\n" + "1,2\n".repeat(50_000) + "3\n".repeat(50_000);
        assertThatThrownBy(() -> load(text, Map.of())).hasMessageContaining("Line: 50002");
    }

    @Test
    void leavesOnlyTheTableAllocated() throws Exception {
        long before = Shell.allocator.getAllocatedMemory();
        load(column("4/3/2024"), Map.of());
        assertThatThrownBy(() -> load("a,b\n1,2\n3\n", Map.of())).hasMessageContaining("Line: 3");
        assertThat(Shell.allocator.getAllocatedMemory()).isEqualTo(before);
    }

    @Test
    void readsYearFirstDatesAndTimesOfSeveralForms() throws Exception {
        assertThat(load("a,b,c,d\n2024-01-02,2024/01/03,2024-01-04 10:00:00,2024-01-05T10:00:00.5\n", Map.of()).table)
                .contains("2024-01-02 2024-01-03 2024-01-04T10:00 2024-01-05T10:00:00.500\n");
    }

    @Test
    void takesALongListOfNumbersForText() throws Exception {
        assertThat(load(column("10" + ",10".repeat(20_000)), Map.of()).messages).isEmpty();
    }

    @Test
    void refusesATypeForNoColumn() {
        assertThatThrownBy(() -> load(CLEAN, Map.of("types", Map.of("prize", "FLOAT"))))
                .hasMessageContainingAll("prize", "price");
    }

    @Test
    void losesNoField() throws Exception {
        assertThat(load("a,b\n1,2\n3,4,5\n6,7\n", Map.of("null_padding", true)).table)
                .contains("1 2 null\n3 4 5\n6 7 null\n");
        // DuckDB widens a table only for a long row near its start.
        assertThatThrownBy(() -> load("a,b\n" + "1,2\n".repeat(5000) + "3,4,5\n", Map.of("null_padding", true)))
                .hasMessageContainingAll("Line: 5002", "correct it");
        assertThat(load("a,b\r\n1,2\n3,4,5\n6,7\n", Map.of("strict_mode", false)).table)
                .contains("1 2 null\n3 4 5\n6 7 null\n");
        assertThat(load(
                        "a\n1234567890123456.78\n",
                        Map.of("auto_detect", false, "header", true, "columns", Map.of("a", "DECIMAL(20, 2)"))))
                .isEqualTo(new Loaded("", "a\n1234567890123456.78\nDecimal(20, 2, 128)\n"));
    }

    @Test
    void takesNoRowForARemark() throws Exception {
        assertThat(load("tag,n\na,1\n#b,2\nc,3\n", Map.of()).table).contains("a 1\n#b 2\nc 3\n");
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
                .contains("null 1.0\n");
        assertThatThrownBy(() -> Loading.loadCsv(path, Map.of("skip\" = 1) --", 1)))
                .hasMessageContaining("Invalid named parameter");
    }

    private String write(String name, String text, Charset charset) throws IOException {
        Path file = directory.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text, charset).toString();
    }

    /** A file whose second column has these values, which semicolons separate. */
    private static String column(String values) {
        return Stream.of(values.split(";", -1))
                .map(value -> "x,\"" + value + "\"\n")
                .collect(joining("", "k,v\n", ""));
    }

    /** The first options that the messages advise, as jshell reads them. */
    private static Map<String, Object> advised(String messages) {
        Matcher advice = Pattern.compile(
                        "(?<!, or p|rows, p)ass (Map\\.of\\((?!\"names).*?\\))(\\.$|\\. |,? or )", Pattern.MULTILINE)
                .matcher(messages);
        if (!advice.find()) {
            return Map.of();
        }
        String code = "System.getProperties().put(\"advised\", " + advice.group(1) + ");";
        SHELL.eval(code.replaceAll("(Map|List)\\.of", "java.util.$0"));
        Map<String, Object> options = new HashMap<>();
        ((Map<?, ?>) System.getProperties().remove("advised"))
                .forEach((name, value) -> options.put((String) name, value));
        return options;
    }

    @AfterAll
    static void closeShell() {
        SHELL.close();
    }

    /** What loading printed, and the table's rows followed by its types. */
    private record Loaded(String messages, String table) {}

    private Loaded load(String text, Map<String, ?> options) throws Exception {
        return loadFile(write("a.csv", text, UTF_8), options);
    }

    private Loaded loadOrRefusal(String text, Map<String, ?> options) throws Exception {
        try {
            return load(text, options);
        } catch (SQLException e) {
            return new Loaded(e.getMessage(), "");
        }
    }

    private static String tableOf(String path, Map<String, ?> options) throws Exception {
        return loadFile(path, options).table;
    }

    private static Loaded loadFile(String path, Map<String, ?> options) throws Exception {
        ArrowTable[] table = new ArrowTable[1];
        String messages = Printed.by(() -> table[0] = Loading.loadCsv(path, options));
        try (VectorSchemaRoot rows = table[0].vectors()) {
            String types = rows.getSchema().getFields().stream()
                    .map(field -> field.getType().toString())
                    .collect(joining(" | "));
            return new Loaded(messages, Printed.by(() -> Printing.show(table[0])) + types + "\n");
        }
    }
}
