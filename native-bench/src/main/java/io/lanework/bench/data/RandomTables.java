package io.lanework.bench.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lanework.kernels.Column;
import io.lanework.kernels.Selections;
import io.lanework.kernels.Workspace;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Seeded tables in native memory. Two sets have the shapes of the db-benchmark's, without nulls and in random order. */
public final class RandomTables {
    private static final long SEED = 20261225;

    private final SplittableRandom random = new SplittableRandom(SEED);
    private final Arena arena;

    public RandomTables(Arena arena) {
        this.arena = arena;
    }

    /** The db-benchmark's table for grouping. Four of its keys have 100 values, and two have a value for 100 rows. */
    public Database forGroupBys(int rows) {
        Table x = Table.NO_COLUMNS
                .with("id1", labels(upTo(100, rows), 3))
                .with("id2", labels(upTo(100, rows), 3))
                .with("id3", labels(upTo(rows / 100, rows), 10))
                .with("id4", ints(upTo(100, rows)))
                .with("id5", ints(upTo(100, rows)))
                .with("id6", ints(upTo(rows / 100, rows)))
                .with("v1", ints(upTo(5, rows)))
                .with("v2", ints(upTo(15, rows)))
                .with("v3", measures(rows));
        return new Database(Map.of("x", x), Map.of());
    }

    /**
     * The db-benchmark's tables for joining. The keys {@code id1} to {@code id3} are unique in {@code small}, {@code medium}
     * and {@code big} in turn, and {@code id4} to {@code id6} spell them out. Nine in ten of each key's values are on both sides.
     */
    public Database forJoins(int rows) {
        List<int[]> left = new ArrayList<>();
        List<int[]> right = new ArrayList<>();
        Map<String, Table> tables = new LinkedHashMap<>();
        int[] sizes = {Math.max(10, rows / 1_000_000), Math.max(100, rows / 1000), rows};
        for (String name : List.of("small", "medium", "big")) {
            int size = sizes[left.size()];
            int[] values = shuffled(IntStream.rangeClosed(1, size + size / 10).toArray());
            left.add(Arrays.copyOf(values, size));
            right.add(Arrays.copyOfRange(values, size / 10, values.length));
            tables.put(name, keys(right, size).with("v2", measures(size)));
        }
        tables.put("x", keys(left, rows).with("v1", measures(rows)));
        return new Database(tables, Map.of());
    }

    /** A table with values {@code v}, and a key {@code kN} drawn from 2^N longs for each even N. Dense keys count from 0. */
    public Database forSums(int rows, int mostLog2Keys, boolean dense) {
        Table x = Table.NO_COLUMNS.with("v", longs(random.longs(rows, 0, 1_000_000)));
        for (int log2 = 0; log2 <= mostLog2Keys; log2 += 2) {
            int count = Math.min(rows, 1 << log2);
            long[] keys = (dense ? LongStream.range(0, count) : random.longs(count)).toArray();
            x = x.with("k" + log2, longs(random.ints(rows, 0, count).mapToLong(key -> keys[key])));
        }
        return new Database(Map.of("x", x), Map.of());
    }

    /** As many trades as quotes, of 1,000 symbols, in time order and also shuffled. No two rows of a table have the same time. */
    public Database forAsOfJoins(int rows) {
        Map<String, Table> tables = new LinkedHashMap<>();
        for (String name : List.of("trades", "quotes")) {
            long[] times = random.longs(rows, 1, 2000).toArray();
            Arrays.parallelPrefix(times, Long::sum);
            Table ordered = Table.NO_COLUMNS
                    .with("symbol", ints(upTo(1000, rows)))
                    .with("moment", longs(LongStream.of(times)))
                    .with("amount", measures(rows));
            MemorySegment order =
                    MemorySegment.ofArray(shuffled(IntStream.range(0, rows).toArray()));
            tables.put(name, ordered);
            tables.put(
                    "shuffled_" + name,
                    new Table(
                            ordered.names(),
                            Selections.take(ordered, order, arena, Workspace.temporary())
                                    .columns()));
        }
        return new Database(tables, Map.of());
    }

    /**
     * Points, and an interval for each 100 of them, both with one of 1,000 keys. The lengths spread evenly over five powers of ten. A point lies in one or two
     * intervals on average: in any up to their {@code stop}, or in those of its key up to their {@code late_stop}.
     */
    public Database forRangeJoins(int rows) {
        long span = 1000L * rows;
        int count = Math.ceilDiv(rows, 100);
        long[] starts = random.longs(count, 0, span).toArray();
        double[] lengths = random.doubles(count, -5, 0)
                .map(power -> 20.0 * span / count * Math.pow(10, power))
                .toArray();
        IntFunction<Column> stops =
                scale -> longs(IntStream.range(0, count).mapToLong(row -> starts[row] + (long) (scale * lengths[row])));
        Table points = Table.NO_COLUMNS
                .with("id", ints(upTo(1000, rows)))
                .with("moment", longs(random.longs(rows, 0, span)))
                .with("amount", measures(rows));
        Table intervals = Table.NO_COLUMNS
                .with("id", ints(upTo(1000, count)))
                .with("start", longs(LongStream.of(starts)))
                .with("stop", stops.apply(1))
                .with("late_stop", stops.apply(1000));
        return new Database(Map.of("points", points, "intervals", intervals), Map.of());
    }

    /**
     * A table of strings: one of four short phrases, one of 100,000 {@linkplain #word words}, and a {@linkplain #url URL}. Those follow
     * Zipf's law, so that most are rare. Beside them are a key of 100 values, and values {@code v}.
     */
    public Database forStrings(int rows) {
        List<String> phrases = List.of("DELIVER IN PERSON", "COLLECT COD", "TAKE BACK RETURN", "NONE");
        Table x = Table.NO_COLUMNS
                .with("phrase", strings(random.ints(rows, 0, phrases.size()).mapToObj(phrases::get)))
                .with("word", strings(random.ints(rows, 0, 100_000).mapToObj(RandomTables::word)))
                .with("url", strings(random.doubles(rows).mapToObj(power -> url((int) Math.pow(rows, power)))))
                .with("k", ints(upTo(100, rows)))
                .with("v", longs(random.longs(rows, 0, 1_000_000)));
        return new Database(Map.of("x", x), Map.of());
    }

    /** From 8 to 24 letters, which depend on the number alone. */
    public static String word(int number) {
        return letters(number, 8, 24);
    }

    /** From 30 to 100 bytes, on one of ten hosts. */
    public static String url(int number) {
        return "https://www" + number % 10 + ".example.com/" + letters(number, 5, 75);
    }

    private static String letters(int seed, int least, int most) {
        SplittableRandom own = new SplittableRandom(seed);
        char[] letters = new char[own.nextInt(least, most + 1)];
        for (int i = 0; i < letters.length; i++) {
            letters[i] = (char) own.nextInt('a', 'z' + 1);
        }
        return new String(letters);
    }

    private Column strings(Stream<String> values) {
        return inArena(Column.of(values.toArray(String[]::new)));
    }

    /** Each key has all of its values at least once. */
    private Table keys(List<int[]> valuesOfKeys, int rows) {
        Table numbers = Table.NO_COLUMNS;
        Table spelled = Table.NO_COLUMNS;
        for (int[] values : valuesOfKeys) {
            int[] ids = shuffled(IntStream.range(0, rows)
                    .map(row -> values[row < values.length ? row : random.nextInt(values.length)])
                    .toArray());
            numbers = numbers.with("id" + (1 + numbers.columnCount()), ints(ids));
            spelled = spelled.with("id" + (4 + spelled.columnCount()), labels(ids, 1));
        }
        return numbers.beside(spelled);
    }

    private int[] upTo(int greatest, int rows) {
        return random.ints(rows, 1, greatest + 1).toArray();
    }

    private int[] shuffled(int[] values) {
        for (int i = values.length - 1; i > 0; i--) {
            int other = random.nextInt(i + 1);
            int value = values[other];
            values[other] = values[i];
            values[i] = value;
        }
        return values;
    }

    /** Numbers from 0 to 100 with six decimals. */
    private Column measures(int rows) {
        return inArena(Column.of(random.ints(rows, 0, 100_000_000)
                .mapToDouble(value -> value / 1e6)
                .toArray()));
    }

    /** Strings such as {@code id007}. */
    private Column labels(int[] ids, int leastDigits) {
        StringBuilder text = new StringBuilder();
        int[] offsets = new int[ids.length + 1];
        for (int row = 0; row < ids.length; row++) {
            String digits = Integer.toString(ids[row]);
            offsets[row + 1] = text.append("id")
                    .repeat('0', Math.max(0, leastDigits - digits.length()))
                    .append(digits)
                    .length();
        }
        return inArena(Column.ofBinary(
                MemorySegment.ofArray(offsets),
                MemorySegment.ofArray(text.toString().getBytes(UTF_8))));
    }

    private Column ints(int[] values) {
        return inArena(Column.of(values));
    }

    private Column longs(LongStream values) {
        return inArena(Column.of(values.toArray()));
    }

    private Column inArena(Column column) {
        return Selections.concat(List.of(column), arena);
    }
}
