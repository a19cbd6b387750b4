package io.lanework.bench.queries;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lanework.aggregate.GroupResult;
import io.lanework.bench.data.TpchTables;
import io.lanework.joins.Join;
import io.lanework.joins.JoinResult;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.Predicates;
import io.lanework.kernels.Workspace;
import io.lanework.sort.OrderBy;
import io.lanework.sort.Sorts;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.function.IntFunction;

/** One run of a query, and the little that an engine would bring to it: a catalog, memory that lasts for the query, and rows to show. */
abstract class Query implements AutoCloseable {
    static final int BATCH = 1024;
    static final Column INTS = Column.empty(ColumnType.INT);
    static final Column LONGS = Column.empty(ColumnType.LONG);
    static final Column STRINGS = Column.empty(ColumnType.BINARY);

    /** What every query is given. */
    record Engine(TpchTables tables, Workspace workspace, Executor executor) {}

    final Engine engine;
    final Workspace workspace;
    final Arena arena = Arena.ofShared();
    final Predicates is;
    private final List<Runnable> cleanUps = new ArrayList<>();

    Query(Engine engine) {
        this.engine = engine;
        workspace = engine.workspace;
        is = Predicates.into(arena).using(workspace);
    }

    /** Returns the rows, with the values that JDBC would give. */
    abstract List<List<Object>> run();

    final Column column(String name) {
        return engine.tables.get(name);
    }

    final Join join(Column left, Column right) {
        return Join.on(left, right).using(workspace);
    }

    /** The result lasts until the query is closed. */
    final JoinResult collect(Join join) {
        JoinResult result = join.run();
        cleanUps.add(result::close);
        return result;
    }

    final GroupResult keep(GroupResult result) {
        cleanUps.add(result::close);
        return result;
    }

    /** An array of a batch's length for each worker. */
    final long[][] buffers() {
        return new long[workspace.threads()][BATCH];
    }

    static long[] read(Column longs, long[] buffer) {
        MemorySegment.copy(longs.values(), ValueLayout.JAVA_LONG_UNALIGNED, 0, buffer, 0, longs.size());
        return buffer;
    }

    static int day(String date) {
        return (int) LocalDate.parse(date).toEpochDay();
    }

    static List<List<Object>> first(int limit, OrderBy order, IntFunction<List<Object>> row) {
        return Arrays.stream(Sorts.topK(order, Math.min(limit, order.size())))
                .mapToObj(row)
                .toList();
    }

    static Object value(Column column, int row) {
        Object value = Objects.requireNonNull(column.get(row));
        return value instanceof byte[] bytes ? new String(bytes, UTF_8) : value;
    }

    static BigDecimal decimal(Column unscaled, int row, int scale) {
        return BigDecimal.valueOf((Long) value(unscaled, row), scale);
    }

    static LocalDate date(Column days, int row) {
        return LocalDate.ofEpochDay((Integer) value(days, row));
    }

    @Override
    public final void close() {
        cleanUps.forEach(Runnable::run);
        arena.close();
    }
}
