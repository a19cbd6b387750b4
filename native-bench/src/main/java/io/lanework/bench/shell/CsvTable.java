package io.lanework.bench.shell;

import static io.lanework.bench.shell.DuckDbFile.identifier;
import static io.lanework.bench.shell.DuckDbFile.literal;
import static java.util.stream.Collectors.joining;

import io.lanework.arrow.ArrowTable;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A loaded CSV file within DuckDB. The table {@code cells} has its trimmed texts as c0, c1 and so on, and each row's number as
 * {@code nth}.
 */
final class CsvTable {
    final CsvOptions options;

    /** The names of all columns in the file. */
    final List<String> names;

    final List<CsvColumn> columns = new ArrayList<>();

    /** SQL for the values of the columns whose types the caller left open. */
    private final Map<CsvColumn, String> inferred = new LinkedHashMap<>();

    private final DuckDbFile file;

    /** @param source SQL that reads the file */
    CsvTable(DuckDbFile file, String source, CsvOptions options) throws SQLException {
        this.file = file;
        this.options = options;
        file.execute("CREATE TABLE loaded AS SELECT *, row_number() OVER () AS \"nth row\" FROM " + source);
        List<String> described = file.texts("DESCRIBE loaded");
        List<String> types = file.texts("SELECT column_type FROM (DESCRIBE loaded)");
        names = described.subList(0, described.size() - 1);
        List<CsvColumn> open = new ArrayList<>();
        List<String> cells = new ArrayList<>();
        for (int i = 0; i < names.size(); i++) {
            CsvColumn column = new CsvColumn(file, "c" + i, names.get(i));
            columns.add(column);
            String cell = "loaded." + identifier(column.name());
            if (types.get(i).equals("VARCHAR") && !options.settlesType(i, column.name())) {
                open.add(column);
                cell = "CASE WHEN %1$s = trim(%1$s) OR NOT list_contains(%2$s, trim(%1$s)) THEN trim(%1$s) END"
                        .formatted(cell, literal(options.nulls()));
            }
            cells.add(cell + " AS " + column.cell());
        }
        file.execute("CREATE TABLE cells AS SELECT \"nth row\" AS nth, " + String.join(", ", cells)
                + " FROM loaded; DROP TABLE loaded");
        file.execute(
                "DELETE FROM cells WHERE list_contains(" + literal(options.list("drop_rows")) + "::BIGINT[], nth)");
        for (CsvColumn column : open) {
            inferred.put(column, column.typed(new Notation(options)));
        }
    }

    /** Spreadsheets save the empty rows and columns around a table too. In a single column, an empty line is a missing value. */
    void leaveOutEmpty() throws SQLException {
        if (options.is("keep_empty", true) || columns.size() == 1) {
            return;
        }
        String isEmpty =
                columns.stream().map(column -> column.cell() + " IS NULL").collect(joining(" AND "));
        long rows = count(isEmpty);
        file.execute("DELETE FROM cells WHERE " + isEmpty);
        for (CsvColumn column : count("true") == 0 ? List.<CsvColumn>of() : List.copyOf(columns)) {
            if (isUnnamed(column) && !column.any("true")) {
                columns.remove(column);
            }
        }
        if (rows > 0 || columns.size() < names.size()) {
            IO.println("Left out as empty: " + rows + " of the rows and " + (names.size() - columns.size())
                    + " of the columns. To keep them, pass Map.of(\"keep_empty\", true).");
        }
    }

    /** DuckDB calls a column without a heading after its place. */
    boolean isUnnamed(CsvColumn column) {
        return column.name().matches("column0*" + column.cell().substring(1));
    }

    /** Whether no type fits a column, and the caller has asked for none. */
    boolean stayedText(CsvColumn column) {
        return column.cell().equals(inferred.get(column));
    }

    String value(CsvColumn column) {
        return inferred.getOrDefault(column, column.cell());
    }

    long count(String condition) throws SQLException {
        return aggregate("count(*) FILTER (" + condition + ")");
    }

    long aggregate(String expression) throws SQLException {
        return columns.getFirst().aggregate(expression);
    }

    ArrowTable toArrow() throws IOException, SQLException {
        return file.table(columns.stream()
                .map(column -> value(column) + " AS " + identifier(column.name()))
                .collect(joining(", ", "SELECT ", " FROM cells")));
    }
}
