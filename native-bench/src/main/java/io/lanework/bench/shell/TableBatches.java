package io.lanework.bench.shell;

import io.lanework.arrow.ArrowTable;
import java.io.IOException;
import java.util.stream.IntStream;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;

/** Reads a table a batch at a time, so that saving it takes little memory. */
final class TableBatches extends ArrowReader {
    /** Run ends of 16 bits can count so many, so all batches have one schema. */
    private static final int BATCH_ROWS = 1 << 14;

    private final ArrowTable table;
    private final Schema schema;
    private int next;

    /** @param schema that of the table, perhaps with other names */
    TableBatches(ArrowTable table, Schema schema) {
        super(Shell.allocator);
        this.table = table;
        this.schema = schema;
    }

    @Override
    public boolean loadNextBatch() throws IOException {
        prepareLoadNextBatch();
        int count = Math.min(BATCH_ROWS, table.size() - next);
        if (count > 0) {
            try (VectorSchemaRoot rows =
                    table.take(IntStream.range(next, next + count).toArray(), allocator)) {
                loadRecordBatch(new VectorUnloader(rows).getRecordBatch());
            }
            next += count;
        }
        return count > 0;
    }

    @Override
    protected Schema readSchema() {
        return schema;
    }

    @Override
    public long bytesRead() {
        return 0;
    }

    @Override
    protected void closeReadSource() {}
}
