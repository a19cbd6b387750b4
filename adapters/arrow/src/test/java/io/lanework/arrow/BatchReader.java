package io.lanework.arrow;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Queue;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.types.pojo.Schema;

/** A reader of the batches that were added to it. */
final class BatchReader extends ArrowReader {
    private final Schema schema;
    private final Queue<ArrowRecordBatch> batches = new ArrayDeque<>();

    BatchReader(Schema schema, BufferAllocator allocator) {
        super(allocator);
        this.schema = schema;
    }

    void add(VectorSchemaRoot batch) {
        batches.add(new VectorUnloader(batch).getRecordBatch());
    }

    @Override
    public boolean loadNextBatch() throws IOException {
        prepareLoadNextBatch();
        if (batches.isEmpty()) {
            return false;
        }
        loadRecordBatch(batches.remove());
        return true;
    }

    @Override
    public long bytesRead() {
        return 0;
    }

    @Override
    protected void closeReadSource() {
        batches.forEach(ArrowRecordBatch::close);
    }

    @Override
    protected Schema readSchema() {
        return schema;
    }
}
