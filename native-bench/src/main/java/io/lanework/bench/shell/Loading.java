package io.lanework.bench.shell;

import io.lanework.arrow.ArrowTable;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.nio.channels.FileChannel;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import org.apache.arrow.compression.CommonsCompressionFactory;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.apache.arrow.vector.ipc.ArrowReader;

/** Reads a file into one batch of the shell's allocator. A path names one file, and is never a pattern. */
public final class Loading {
    private Loading() {}

    /**
     * Reads a CSV file in UTF-8, with the types that DuckDB infers from all rows. A column stays text if its type would round or
     * guess a value. Where the file needs an option or an edit, as for n/a, 1,5, 3/4/2024 or a row of totals, it prints the column,
     * the value and the remedy. For a clean file it prints nothing.
     */
    public static ArrowTable loadCsv(String path) throws IOException, SQLException {
        return loadCsv(path, Map.of());
    }

    /**
     * As {@link #loadCsv(String)}, with options of DuckDB's {@code read_csv}, such as {@code Map.of("skip", 1, "dateformat",
     * "%d/%m/%Y")}. A value is a string, a number, a boolean, a list or a map. The {@code encoding} may be any that Java knows.
     */
    public static ArrowTable loadCsv(String path, Map<String, ?> options) throws IOException, SQLException {
        Path file = existing(path);
        Map<String, Object> others = new HashMap<>(options);
        Object encoding = others.remove("encoding");
        if (encoding == null) {
            return CsvFile.read(path, file, others);
        }
        Path utf8 = Files.createTempFile("lanework", ".csv");
        try {
            try (Reader in = Files.newBufferedReader(file, Charset.forName(encoding.toString()));
                    Writer out = Files.newBufferedWriter(utf8)) {
                in.transferTo(out);
            }
            return CsvFile.read(path, utf8, others);
        } catch (CharacterCodingException e) {
            throw new IOException(path + " is not in " + encoding + "; pass another \"encoding\"", e);
        } finally {
            Files.delete(utf8);
        }
    }

    /** Reads a Parquet file. */
    public static ArrowTable loadParquet(String path) throws IOException, SQLException {
        try (DuckDbFile file = new DuckDbFile(existing(path))) {
            return file.read("read_parquet", Map.of("hive_partitioning", false));
        }
    }

    /** Reads Arrow's IPC file format, which is also called Feather. A big-endian file is refused. */
    public static ArrowTable loadArrow(String path) throws IOException {
        try (FileChannel file = FileChannel.open(existing(path));
                ArrowReader reader = new ArrowFileReader(file, Shell.allocator, CommonsCompressionFactory.INSTANCE)) {
            return ArrowTable.readAll(reader, Shell.allocator);
        }
    }

    private static Path existing(String path) throws NoSuchFileException {
        Path file = Path.of(path).toAbsolutePath();
        if (!Files.isRegularFile(file)) {
            throw new NoSuchFileException(
                    file.toString(), null, Files.isDirectory(file) ? "is a folder; name one file" : "no such file");
        }
        return file;
    }
}
