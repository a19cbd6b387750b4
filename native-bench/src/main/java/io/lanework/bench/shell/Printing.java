package io.lanework.bench.shell;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import io.lanework.aggregate.GroupResult;
import io.lanework.arrow.ArrowRows;
import io.lanework.arrow.ArrowTable;
import io.lanework.joins.Join;
import io.lanework.joins.JoinPhase;
import io.lanework.joins.JoinResult;
import io.lanework.joins.JoinStatistics;
import io.lanework.kernels.Column;
import io.lanework.radix.Partitioner;
import io.lanework.sort.SortingNetwork;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Field;

/** Prints Lanework's values as short tables. */
public final class Printing {
    private static final int ROWS = 10;
    private static final int PARTITIONS = 16;
    private static final int BAR = 24;

    private Printing() {}

    /** Prints the first rows of columns, side by side. */
    public static void show(Column... columns) {
        Grid grid = new Grid(Stream.of(columns).mapToInt(Column::size).max().orElse(0), ROWS).column("row", row -> row);
        for (Column column : columns) {
            grid.column(column.type().name(), row -> row < column.size() ? column.get(row) : "");
        }
        grid.print();
    }

    /** Prints the first of some ints, such as the row ids of a top-k. */
    public static void show(int[] values) {
        show(Column.of(values));
    }

    /** Prints the first rows of a table, or of its join, grouping or sort, with dictionaries decoded. */
    public static void show(ArrowRows rows) {
        ArrowTable table = rows.toTable();
        try (VectorSchemaRoot first = table.limit(ROWS).toBatch(Shell.allocator)) {
            show(first, table.size());
        }
    }

    /** Prints the first rows of a batch. It has no dictionaries, so an encoded value shows as its index, such as #3. */
    public static void show(VectorSchemaRoot batch) {
        show(batch, batch.getRowCount());
    }

    private static void show(VectorSchemaRoot first, int allRows) {
        Grid grid = new Grid(allRows, ROWS);
        for (int column = 0; column < first.getFieldVectors().size(); column++) {
            Field field = first.getSchema().getFields().get(column);
            FieldVector vector = first.getVector(column);
            grid.column(Grid.text(field.getName()), row -> ArrowCells.value(field, vector, row));
        }
        grid.print();
    }

    /** Prints a join's plan. */
    public static void show(Join join) {
        IO.println(join.explain().stripTrailing());
    }

    /** Prints the first groups. */
    public static void show(GroupResult groups) {
        show(IntStream.range(0, groups.columnCount()).mapToObj(groups::column).toArray(Column[]::new));
    }

    /** Prints the first rows of a join: their ids, columns and marks, as far as it has them. */
    public static void show(JoinResult result) {
        Grid grid = new Grid(result.size(), ROWS);
        if (result.hasRowIds() && result.leftRows().byteSize() > 0) {
            grid.column("left", result::leftRow);
        }
        if (result.hasRowIds() && result.rightRows().byteSize() > 0) {
            grid.column("right", result::rightRow);
        }
        for (int i = 0; i < result.columnCount(); i++) {
            grid.column(result.column(i).type().name(), result.column(i)::get);
        }
        if (result.marks().byteSize() > 0) {
            grid.column("mark", result::mark);
        }
        grid.print();
    }

    /** Prints where a join's time went. */
    public static void show(JoinStatistics run) {
        JoinPhase[] phases = JoinPhase.values();
        IO.println(String.format(
                Locale.ROOT, "%s: %,d rows, %,d bytes of scratch", run.algorithm(), run.rows(), run.peakBytes()));
        new Grid(phases.length, phases.length)
                .column("phase", i -> phases[i])
                .column("ms", i -> BigDecimal.valueOf(run.time(phases[i]).toNanos() / 10_000, 2))
                .column(
                        "",
                        i -> bar(run.time(phases[i]).toNanos(), run.totalTime().toNanos()))
                .print();
    }

    /** Prints counts as bars. */
    public static void histogram(int[] counts) {
        bars(counts).print();
    }

    /** Partitions keys, and prints how many each partition got, and the first of them. */
    public static void show(Partitioner partitioner, Column keys) {
        int[] counts = partitioner.histogram(keys);
        Arena memory = Arena.ofAuto();
        MemorySegment rows = memory.allocate(JAVA_INT, keys.size());
        int[] offsets = partitioner.partitionWithRows(
                keys, memory.allocate(keys.values().byteSize()), rows);
        bars(counts)
                .column(
                        "keys",
                        partition -> IntStream.range(offsets[partition], offsets[partition + 1])
                                .limit(BAR)
                                .mapToObj(at -> Grid.text(keys.get(rows.getAtIndex(JAVA_INT, at))))
                                .collect(Collectors.joining(" ")))
                .print();
    }

    private static Grid bars(int[] counts) {
        int most = IntStream.of(counts).max().orElse(0);
        return new Grid(counts.length, PARTITIONS)
                .column("partition", i -> i)
                .column("rows", i -> counts[i])
                .column("", i -> bar(counts[i], most));
    }

    private static String bar(long value, long full) {
        return "#".repeat(Math.clamp(Math.ceilDiv(BAR * value, Math.max(1, full)), 0, BAR));
    }

    /** Prints the comparisons of each stage and, if keys are given, where the stage leaves them. */
    public static void show(SortingNetwork network, long... keys) {
        if (keys.length != 0 && keys.length != network.size()) {
            throw new IllegalArgumentException(
                    "there are " + keys.length + " keys, but the network takes " + network.size());
        }
        List<String> comparisons = new ArrayList<>(List.of(""));
        List<long[]> states = new ArrayList<>(List.of(keys));
        for (List<SortingNetwork.Exchange> stage : network.stages()) {
            comparisons.add(
                    stage.stream().map(pair -> pair.low() + ":" + pair.high()).collect(Collectors.joining(" ")));
            states.add(keys.length == 0 ? keys : after(stage, states.getLast()));
        }
        int first = keys.length == 0 ? 1 : 0;
        Grid grid = new Grid((long) states.size() - first, states.size())
                .column("stage", i -> first + i)
                .column("compares", i -> comparisons.get(first + i));
        IntStream.range(0, keys.length).forEach(place -> grid.column("[" + place + "]", i -> states.get(i)[place]));
        grid.print();
    }

    private static long[] after(List<SortingNetwork.Exchange> stage, long[] keys) {
        long[] next = new long[keys.length];
        for (SortingNetwork.Exchange pair : stage) {
            next[pair.low()] = Math.min(keys[pair.low()], keys[pair.high()]);
            next[pair.high()] = Math.max(keys[pair.low()], keys[pair.high()]);
        }
        return next;
    }
}
