package io.lanework.bench.hash;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import io.lanework.bench.Timed;
import io.lanework.bench.WarmsUp;
import io.lanework.hash.HashTable;
import io.lanework.kernels.Column;
import io.lanework.kernels.KernelGroup;
import io.lanework.kernels.Workspace;
import it.unimi.dsi.fastutil.Hash;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/**
 * Group ids and look-ups on one thread, beside fastutil's maps at their fast load factor. These get a string object for
 * each row, with its hash code already cached.
 */
@WarmsUp(KernelGroup.HASHES)
public class HashTableBenchmark extends Timed {
    public enum Contender {
        LANEWORK,
        FASTUTIL
    }

    public enum Work {
        /** In a new table that is not told how many keys will come. */
        GROUP,
        GROUP_PRESIZED,
        FIND
    }

    public enum Key {
        LONG,
        /** Of 8 to 24 bytes. */
        STRING
    }

    @Param
    public Key key;

    @Param
    public Work work;

    @Param("22")
    public int log2Rows;

    /** Rows are drawn at random from a set of keys that is this many times smaller. */
    @Param({"1", "64", "4096"})
    public int rowsAKey;

    @Param
    public Contender contender;

    private long[] longs;
    private String[] strings;
    private int[] ids;
    private int expectedKeys;
    private Long2IntOpenHashMap longMap = new Long2IntOpenHashMap();
    private Object2IntOpenHashMap<String> stringMap = new Object2IntOpenHashMap<>();
    private Column column;
    private MemorySegment nativeIds;
    private Workspace workspace;
    private HashTable table;

    @Setup
    public void generate() {
        int rows = 1 << log2Rows;
        SplittableRandom random = new SplittableRandom(SEED);
        long[] pool = random.longs(Math.ceilDiv(rows, rowsAKey)).toArray();
        longs = random.ints(rows, 0, pool.length).mapToLong(pick -> pool[pick]).toArray();
        strings = new String[key == Key.STRING ? rows : 0];
        Arrays.setAll(strings, row -> Keys.word(8, 24, new SplittableRandom(longs[row])));
        ids = new int[rows];
        expectedKeys = work == Work.GROUP_PRESIZED ? pool.length : 0;
        column = key == Key.STRING
                ? Keys.Text.of(strings).nativeColumn()
                : Column.ofLongs(Keys.nativeCopy(MemorySegment.ofArray(longs)));
        nativeIds = Keys.allocate(4L * rows);
        workspace = Workspace.builder().build();
        table = HashTable.builder(column.type()).using(workspace).build();
        if (work == Work.FIND) {
            group(contender);
            Arrays.fill(ids, -1);
            nativeIds.fill((byte) -1);
        }
    }

    @Benchmark
    public void run() {
        if (work == Work.FIND) {
            find();
        } else {
            group(contender);
        }
    }

    private void group(Contender who) {
        if (who == Contender.LANEWORK) {
            table.close();
            table = HashTable.builder(column.type())
                    .expectedKeys(expectedKeys)
                    .using(workspace)
                    .build();
            table.groupIds(column, nativeIds);
        } else if (key == Key.LONG) {
            longMap = new Long2IntOpenHashMap(expectedKeys, Hash.FAST_LOAD_FACTOR);
            longMap.defaultReturnValue(-1);
            for (int i = 0; i < ids.length; i++) {
                int id = longMap.putIfAbsent(longs[i], longMap.size());
                ids[i] = id < 0 ? longMap.size() - 1 : id;
            }
        } else {
            stringMap = new Object2IntOpenHashMap<>(expectedKeys, Hash.FAST_LOAD_FACTOR);
            stringMap.defaultReturnValue(-1);
            for (int i = 0; i < ids.length; i++) {
                int id = stringMap.getInt(strings[i]);
                if (id < 0) {
                    id = stringMap.size();
                    stringMap.put(strings[i], id);
                }
                ids[i] = id;
            }
        }
    }

    private void find() {
        if (contender == Contender.LANEWORK) {
            table.find(column, nativeIds);
        } else if (key == Key.LONG) {
            for (int i = 0; i < ids.length; i++) {
                ids[i] = longMap.get(longs[i]);
            }
        } else {
            for (int i = 0; i < ids.length; i++) {
                ids[i] = stringMap.getInt(strings[i]);
            }
        }
    }

    @TearDown
    public void verify() {
        group(contender == Contender.LANEWORK ? Contender.FASTUTIL : Contender.LANEWORK);
        check(Arrays.equals(ids, nativeIds.toArray(JAVA_INT)), "ids");
        table.close();
        workspace.close();
    }
}
