package io.lanework.bench.shell;

import static io.lanework.bench.shell.DuckDbSql.identifier;
import static io.lanework.bench.shell.DuckDbSql.literal;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.util.stream.Collectors.joining;

import io.lanework.arrow.ArrowRows;
import io.lanework.arrow.ArrowTable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.CopyOption;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.c.ArrowArrayStream;
import org.apache.arrow.c.Data;
import org.apache.arrow.vector.ipc.ArrowFileWriter;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.duckdb.DuckDBConnection;

/**
 * Writes rows to one file, in their order. A file that exists is replaced only with {@code REPLACE_EXISTING}, and only by a complete one. A column
 * that the format would change is refused by name, with an {@link IllegalArgumentException}.
 */
public final class Saving {
    /** What a spreadsheet may take for the start of a formula, in the syntax that Java and DuckDB share. The last four signs are full-width ones. */
    private static final String FORMULA = "^([\\t\\r\\n]|[\\p{Z}\\p{C}]*[-=+@\\x{FF0D}\\x{FF1D}\\x{FF0B}\\x{FF20}])";

    private Saving() {}

    /**
     * Writes CSV in UTF-8, with a header. Text is quoted, and a null is an empty field. Text that starts like a formula, in a name too, gets an
     * apostrophe before it, so that a spreadsheet does not run it.
     */
    public static void saveCsv(ArrowRows rows, String path, CopyOption... options) throws IOException, SQLException {
        save(path, options, file -> {
            ArrowTable table = rows.toTable();
            List<Field> fields = FileFormat.CSV.schemaOf(table).getFields();
            List<String> columns = new ArrayList<>();
            List<String> texts = new ArrayList<>();
            for (Field field : fields) {
                String name = "c" + columns.size();
                if (isText(field)) {
                    texts.add(name);
                    columns.add("regexp_replace(%s::VARCHAR, %s, %s) AS %s"
                            .formatted(name, literal(FORMULA), literal("'\\1"), name));
                } else {
                    columns.add(name);
                }
            }
            // DuckDB's own header would rename columns that differ only in case, and leave semicolons unquoted.
            String header = fields.stream()
                    .map(field -> identifier(field.getName().replaceFirst(FORMULA, "'$1")))
                    .collect(joining(",", "", table.size() > 0 ? "\n" : ""));
            String quoting = texts.isEmpty() ? "" : ", FORCE_QUOTE (" + String.join(", ", texts) + ")";
            copy(
                    table,
                    fields,
                    columns,
                    file,
                    "FORMAT csv, HEADER false, PREFIX " + literal(header) + ", SUFFIX '\n'" + quoting);
        });
    }

    /** All values but numbers, booleans, dates and times are written as text. */
    private static boolean isText(Field field) {
        return switch (field.getType().getTypeID()) {
            case Int, FloatingPoint, Decimal, Bool, Date, Time, Timestamp -> false;
            case RunEndEncoded -> isText(field.getChildren().getLast());
            default -> true;
        };
    }

    /**
     * Writes Parquet. {@link Loading#loadParquet} gives the same names and values, and the same types for a table that it or {@code loadCsv} has
     * read. Other strings and lists come back as plain ones, UUIDs as text, coarser times in microseconds, and instants in the local time zone.
     */
    public static void saveParquet(ArrowRows rows, String path, CopyOption... options)
            throws IOException, SQLException {
        save(path, options, file -> {
            ArrowTable table = rows.toTable();
            List<Field> fields = FileFormat.PARQUET.schemaOf(table).getFields();
            List<String> columns = IntStream.range(0, fields.size())
                    .mapToObj(i -> "c" + i + " AS " + identifier(fields.get(i).getName()))
                    .toList();
            copy(table, fields, columns, file, "FORMAT parquet");
        });
    }

    /** Writes Arrow's IPC file format. {@link Loading#loadArrow} gives the same rows and the same schema. */
    public static void saveArrow(ArrowRows rows, String path, CopyOption... options) throws IOException {
        save(path, options, file -> {
            ArrowTable table = rows.toTable();
            try (ArrowReader batches = new TableBatches(table, FileFormat.ARROW.schemaOf(table));
                    FileChannel channel =
                            FileChannel.open(file, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
                    ArrowFileWriter writer = new ArrowFileWriter(batches.getVectorSchemaRoot(), null, channel)) {
                writer.start();
                while (batches.loadNextBatch()) {
                    writer.writeBatch();
                }
                writer.end();
            }
        });
    }

    /** Has DuckDB write some expressions of a table, whose columns it knows as c0, c1 and so on. */
    private static void copy(ArrowTable table, List<Field> fields, List<String> columns, Path file, String options)
            throws IOException, SQLException {
        Schema numbered = new Schema(IntStream.range(0, fields.size())
                .mapToObj(i -> new Field(
                        "c" + i, fields.get(i).getFieldType(), fields.get(i).getChildren()))
                .toList());
        try (ArrowReader batches = new TableBatches(table, numbered);
                ArrowArrayStream stream = ArrowArrayStream.allocateNew(Shell.allocator);
                Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duckDb.createStatement()) {
            Data.exportArrayStream(Shell.allocator, batches, stream);
            duckDb.unwrap(DuckDBConnection.class).registerArrowStream("saved", stream);
            statement.execute("COPY (SELECT %s FROM saved) TO %s (%s)"
                    .formatted(String.join(", ", columns), literal(file.toString()), options));
        }
    }

    private interface Draft<E extends Exception> {
        void write(Path file) throws IOException, E;
    }

    /** Writes a draft beside the file, and then moves it there. */
    private static <E extends Exception> void save(String path, CopyOption[] options, Draft<E> draft)
            throws IOException, E {
        Path file = Path.of(path).toAbsolutePath();
        Path parent = file.getParent();
        if (parent == null || Files.isDirectory(file)) {
            throw new FileSystemException(file.toString(), null, "is a folder; name a file");
        }
        if (!Files.isDirectory(parent)) {
            throw new NoSuchFileException(parent.toString(), null, "no such folder");
        }
        if (Files.exists(file) && !List.of(options).contains(REPLACE_EXISTING)) {
            throw new FileAlreadyExistsException(
                    file.toString(), null, "exists; pass REPLACE_EXISTING after the path, or name another file");
        }
        Path folder = Files.createTempDirectory(parent, ".saving");
        Path written = folder.resolve(file.getFileName());
        try {
            draft.write(written);
            Files.move(written, file, options);
        } finally {
            Files.deleteIfExists(written);
            Files.delete(folder);
        }
    }
}
