package io.lanework.arrow.internal.table;

import io.lanework.arrow.internal.array.ArrayConcat;
import io.lanework.arrow.internal.array.ArrayData;
import io.lanework.arrow.internal.array.BatchOverflow;
import io.lanework.arrow.internal.key.OrderMerge;
import io.lanework.arrow.internal.memory.ArrowBuffers;
import io.lanework.arrow.internal.memory.Call;
import io.lanework.arrow.internal.vector.DeclaredFields;
import io.lanework.arrow.internal.vector.IpcReaders;
import io.lanework.arrow.internal.vector.VectorState;
import io.lanework.kernels.Workspace;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.jspecify.annotations.Nullable;

/** Reads the batches of a reader into one, and decodes every dictionary on the way. */
public final class TableReader {
    private final ArrowReader reader;
    private final Workspace workspace;
    private final ArrowBuffers copies;
    private final List<Pieces> columns = new ArrayList<>();

    /** What has been read of one column. */
    private static final class Pieces {
        final List<ArrayData> arrays = new ArrayList<>();
        final OrderMerge orders = new OrderMerge();

        /** The ordered dictionary that was merged last. */
        @Nullable
        VectorState dictionary;
    }

    private TableReader(ArrowReader reader, Workspace workspace, ArrowBuffers copies) {
        this.reader = reader;
        this.workspace = workspace;
        this.copies = copies;
    }

    public static VectorSchemaRoot readAll(ArrowReader reader, BufferAllocator allocator, Workspace workspace)
            throws IOException {
        try (ArrowBuffers copies = new ArrowBuffers(allocator);
                ArrowBuffers output = new ArrowBuffers(allocator)) {
            IpcReaders.open(reader);
            return new TableReader(reader, workspace, copies).readInto(output);
        }
    }

    private VectorSchemaRoot readInto(ArrowBuffers output) throws IOException {
        Relation schema = currentBatch();
        schema.columns().forEach(_ -> columns.add(new Pieces()));
        copy(schema, 0); // gives each column its layout, should no batch follow
        int rows = 0;
        while (reader.loadNextBatch()) {
            Relation batch = currentBatch();
            rows = BatchOverflow.check((long) rows + batch.rows(), "rows");
            copy(batch, batch.rows());
        }
        try (Call call = Call.begin(workspace)) {
            List<ArrayData> arrays = new ArrayList<>();
            for (TableColumn column : schema.columns()) {
                Pieces pieces = columns.get(arrays.size());
                ArrayData all = column.reading(() -> ArrayConcat.concat(pieces.arrays, output, call.operation));
                arrays.add(pieces.dictionary == null ? all : all.withField(pieces.orders.describe(all.field())));
            }
            return output.batch(arrays, rows, schema.metadata());
        }
    }

    private Relation currentBatch() throws IOException {
        return Relation.of(reader.getVectorSchemaRoot(), reader, reader);
    }

    private void copy(Relation batch, int rows) {
        try (Call call = Call.begin(workspace)) {
            Projection all = new Projection(List.of(batch), call).forRows(rows);
            List<ArrayData> arrays = all.arrays(
                    rows == 0 ? all.rows(0, List.of(), _ -> MemorySegment.NULL) : all.allRows(copies), copies, false);
            for (int i = 0; i < arrays.size(); i++) {
                columns.get(i).arrays.add(arrays.get(i));
                if (rows > 0 && batch.columns().get(i).hasOrderedDictionary()) {
                    mergeOrder(batch.columns().get(i), columns.get(i), call);
                }
            }
        }
    }

    /** A dictionary is read again only if it has been replaced or extended. */
    private void mergeOrder(TableColumn column, Pieces pieces, Call call) {
        if (pieces.dictionary == null || !pieces.dictionary.isCurrent()) {
            DictionaryEncoding encoding = Objects.requireNonNull(column.source.orderedBy);
            FieldVector values = reader.lookup(encoding.getId()).getVector();
            pieces.dictionary = new VectorState(DeclaredFields.of(values), values);
            pieces.orders.add(column.order(call).orElseThrow());
        }
    }
}
