package io.lanework.spark.internal;

import io.lanework.joins.Join;
import io.lanework.joins.JoinProbe;
import io.lanework.joins.JoinSide;
import io.lanework.joins.JoinTable;
import io.lanework.joins.Residual;
import io.lanework.kernels.Column;
import io.lanework.kernels.Workspace;
import java.util.Optional;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;

/** Owns the memory of one task's join, and builds its table. */
final class Partition implements AutoCloseable {
    final TaskContext context;
    final RowStore streamedRows;
    final RowStore buildRows;

    private final JoinTask task;
    private final TaskMemory memory;
    private final Workspace workspace;
    private @Nullable JoinTable table;

    Partition(JoinTask task, TaskContext context) {
        this.task = task;
        this.context = context;
        memory = new TaskMemory(context.taskMemoryManager());
        workspace = Workspace.builder().allocator(memory).build();
        streamedRows = new RowStore(task.streamed().fields(), memory);
        buildRows = new RowStore(task.build().fields(), memory);
    }

    /** Reads all build rows, and returns a probe of them. */
    JoinProbe build(Iterator<InternalRow> rows, Optional<Residual> condition) {
        long start = System.nanoTime();
        KeyBatch keys = new KeyBatch(task.build());
        Column[] shape = keys.columns();
        Join join =
                Join.on(shape[0], shape[0]).kind(task.kind()).using(workspace.cancelledWhen(context::isInterrupted));
        for (int key = 1; key < shape.length; key++) {
            join = join.and(shape[key], shape[key]);
        }
        try (JoinTable.Builder builder =
                JoinTable.builder(condition.map(join::where).orElse(join), JoinSide.RIGHT)) {
            while (keys.read(rows, buildRows) > 0) {
                context.killTaskIfInterrupted();
                builder.add(keys.columns());
            }
            table = builder.build();
        }
        context.taskMetrics().incPeakExecutionMemory(memory.getUsed());
        workspace.trim();
        task.metrics().buildRows().add(table.size());
        task.metrics().buildBytes().add(memory.getUsed());
        task.metrics().buildMillis().add((System.nanoTime() - start) / 1_000_000);
        return table.newProbe();
    }

    /** Closing again does nothing. */
    @Override
    public synchronized void close() {
        try (workspace;
                streamedRows;
                buildRows) {
            if (table != null) {
                table.close();
            }
        }
    }
}
