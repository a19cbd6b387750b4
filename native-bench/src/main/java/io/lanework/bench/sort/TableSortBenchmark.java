package io.lanework.bench.sort;

import io.lanework.bench.Timed;
import io.lanework.bench.WarmsUp;
import io.lanework.bench.data.DuckDbTables;
import io.lanework.kernels.Batch;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.KernelGroup;
import io.lanework.kernels.Selections;
import io.lanework.kernels.Workspace;
import io.lanework.sort.OrderBy;
import io.lanework.sort.SortResult;
import io.lanework.sort.TableSort;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.duckdb.DuckDBConnection;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** ORDER BY of a table of eight columns, two of them strings, until all rows are collected. */
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@WarmsUp({KernelGroup.SORTS, KernelGroup.MERGES, KernelGroup.COLUMNS})
public class TableSortBenchmark extends Timed {
    private static final List<String> NAMES =
            List.of("word", "shop", "price", "account", "city", "item", "weight", "id");
    private static final long LEAST_LIMIT = 1 << 20;

    public enum Contender {
        LANEWORK,
        /** Under a memory limit of a tenth of the data. */
        SPILLING,
        DUCKDB
    }

    public enum Query {
        /** All columns, by a double. */
        DOUBLE("price", NAMES),
        /** All columns, by a string, an int and a double. */
        THREE_KEYS("word, shop, price", NAMES),
        /** Only the keys: one of 100,000 words of 8 to 24 letters, and a long. */
        WORD_AND_LONG("word, account", List.of("word", "account"));

        private final String keys;
        private final String columns;

        Query(String keys, List<String> columns) {
            this.keys = keys;
            this.columns = String.join(", ", columns);
        }
    }

    @Param
    public Contender contender;

    @Param
    public Query query;

    /** 2^24 stands for 10 million rows. */
    @Param("24")
    public int log2Rows;

    @Param("2")
    public int threads;

    private final ExecutorService executor = Executors.newCachedThreadPool();
    private Batch table;
    private Workspace workspace;
    private DuckDBConnection connection;

    @Setup
    public void generate() throws SQLException {
        SplittableRandom random = new SplittableRandom(SEED);
        int rows = (int) (10_000_000L << log2Rows >> 24);
        Batch onHeap = Batch.of(
                words(rows, 100_000, 8, 24, random),
                Column.of(random.ints(rows, 0, 1000).toArray()),
                Column.of(random.doubles(rows).toArray()),
                Column.of(random.longs(rows).toArray()),
                words(rows, 1000, 4, 12, random),
                Column.of(random.ints(rows).toArray()),
                Column.of(random.doubles(rows).toArray()),
                Column.of(LongStream.range(0, rows).toArray()));
        table = Selections.concat(List.of(onHeap), Arena.ofAuto(), Workspace.temporary());
        Workspace.Builder builder = Workspace.builder().parallel(executor, threads);
        if (contender == Contender.SPILLING) {
            long bytes = table.columns().stream()
                    .mapToLong(
                            column -> column.values().byteSize() + column.data().byteSize())
                    .sum();
            builder.memoryLimit(Math.max(LEAST_LIMIT, bytes / 10))
                    .spillDirectory(Path.of(System.getProperty("java.io.tmpdir")));
        }
        workspace = builder.build();
        connection = DuckDbTables.open(threads);
        DuckDbTables.create(connection, "t", NAMES, table.columns());
    }

    private static Column words(int rows, int distinct, int shortest, int longest, SplittableRandom random) {
        String[] words = new String[distinct];
        Arrays.setAll(words, _ -> {
            int[] letters = random.ints(random.nextInt(shortest, longest + 1), 'a', 'z' + 1)
                    .toArray();
            return new String(letters, 0, letters.length);
        });
        return Column.of(
                random.ints(rows, 0, distinct).mapToObj(word -> words[word]).toArray(String[]::new));
    }

    @Benchmark
    public void sort() throws SQLException {
        if (contender == Contender.DUCKDB) {
            duckDb();
        } else {
            lanework().close();
        }
    }

    private List<Column> columns(String names) {
        return Stream.of(names.split(", "))
                .map(name -> table.column(NAMES.indexOf(name)))
                .toList();
    }

    private SortResult lanework() {
        List<Column> keys = columns(query.keys);
        OrderBy order = OrderBy.of(keys.getFirst());
        for (Column key : keys.subList(1, keys.size())) {
            order = order.then(key);
        }
        return TableSort.by(order)
                .select(columns(query.columns))
                .using(workspace)
                .run();
    }

    private void duckDb() throws SQLException {
        DuckDbTables.execute(
                connection,
                "CREATE OR REPLACE TEMP TABLE sorted AS SELECT " + query.columns + " FROM t ORDER BY " + query.keys);
    }

    /** Compares every 997th row. No two rows tie. */
    @TearDown
    public void verify() throws SQLException {
        duckDb();
        try (SortResult rows = lanework();
                Statement statement = connection.createStatement();
                ResultSet expected = statement.executeQuery("FROM sorted WHERE rowid % 997 = 0 ORDER BY rowid")) {
            check(rows.size() == table.size(), "the number of rows");
            for (int row = 0; row < rows.size(); row += 997) {
                check(expected.next(), "the number of DuckDB's rows");
                for (int i = 0; i < rows.columnCount(); i++) {
                    Column column = rows.column(i);
                    Object value = column.type() == ColumnType.BINARY ? column.getString(row) : column.get(row);
                    check(expected.getObject(i + 1).equals(value), "row " + row);
                }
            }
        }
        connection.close();
        workspace.close();
        executor.close();
    }
}
