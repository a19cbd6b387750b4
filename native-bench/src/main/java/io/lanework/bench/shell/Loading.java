package io.lanework.bench.shell;

import io.lanework.arrow.ArrowTable;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.stream.IntStream;
import org.apache.arrow.compression.CommonsCompressionFactory;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.util.VectorSchemaRootAppender;
import org.duckdb.DuckDBResultSet;

/** Reads a file into one batch of the shell's allocator. */
public final class Loading {
    private static final int BATCH_ROWS = 1 << 17;

    private Loading() {}

    /** Reads a CSV file as DuckDB does, which finds its header and its types. */
    public static ArrowTable loadCsv(String path) throws IOException, SQLException {
        return query("FROM read_csv(?)", path);
    }

    public static ArrowTable loadParquet(String path) throws IOException, SQLException {
        return query("FROM read_parquet(?)", path);
    }

    /** Reads Arrow's IPC file format, which is also called Feather. */
    public static ArrowTable loadArrow(String path) throws IOException {
        try (ArrowReader reader = new ArrowFileReader(
                FileChannel.open(Path.of(path)), Shell.allocator, CommonsCompressionFactory.INSTANCE)) {
            return concatenate(reader);
        }
    }

    private static ArrowTable query(String sql, String path) throws IOException, SQLException {
        try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
                PreparedStatement query = duckDb.prepareStatement(sql)) {
            query.setString(1, Path.of(path).toAbsolutePath().toString());
            try (DuckDBResultSet rows = (DuckDBResultSet) query.executeQuery();
                    ArrowReader reader = (ArrowReader) rows.arrowExportStream(Shell.allocator, BATCH_ROWS)) {
                return concatenate(reader);
            }
        }
    }

    private static ArrowTable concatenate(ArrowReader reader) throws IOException {
        reader.loadNextBatch();
        VectorSchemaRoot all = decodedCopy(reader);
        try {
            while (reader.loadNextBatch()) {
                try (VectorSchemaRoot batch = decodedCopy(reader)) {
                    VectorSchemaRootAppender.append(false, all, batch);
                }
            }
            return ArrowTable.of(all);
        } catch (IOException | RuntimeException e) {
            all.close();
            throw e;
        }
    }

    private static VectorSchemaRoot decodedCopy(ArrowReader reader) throws IOException {
        ArrowTable batch = ArrowTable.of(reader.getVectorSchemaRoot(), reader);
        return batch.take(MemorySegment.ofArray(IntStream.range(0, batch.size()).toArray()), Shell.allocator);
    }
}
