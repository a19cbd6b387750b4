package io.lanework.bench.hash;

import com.dynatrace.hash4j.hashing.Hasher32;
import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import io.lanework.bench.Timed;
import io.lanework.bench.WarmsUp;
import io.lanework.hash.Hasher;
import io.lanework.hash.Hashes;
import io.lanework.kernels.Column;
import io.lanework.kernels.KernelGroup;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** The hash of one column, beside hash4j in a loop over arrays. The default hash stands beside hash4j's fastest. */
@WarmsUp(KernelGroup.HASHES)
public class HashBenchmark extends Timed {
    public enum Contender {
        LANEWORK,
        /** With input and output in arrays, like hash4j's. */
        LANEWORK_ON_HEAP,
        HASH4J
    }

    public enum Function {
        DEFAULT,
        MURMUR3,
        XXH64,
        XXH3
    }

    public enum Key {
        INT,
        LONG,
        /** Of 1 to 24 bytes. */
        SHORT_STRING,
        /** Of 25 to 500 bytes. */
        LONG_STRING
    }

    private static final Hasher32 MURMUR3 = Hashing.murmur3_32();
    private static final Hasher64 XXH64 = Hashing.xxh64();
    private static final Hasher64 XXH3 = Hashing.xxh3_64();
    private static final Hasher64 RAPIDHASH = Hashing.rapidhashV3();

    @Param
    public Function function;

    @Param
    public Key key;

    @Param
    public Contender contender;

    /** Enough rows that no branch predictor learns the lengths of the strings. */
    @Param("15")
    public int log2Rows;

    private int[] ints;
    private long[] longs;
    private Keys.Text text;
    private int[] intHashes;
    private long[] longHashes;
    private Hasher hasher;
    private Column column;
    private MemorySegment hashes;

    @Setup
    public void generate() {
        int rows = 1 << log2Rows;
        SplittableRandom random = new SplittableRandom(SEED);
        ints = random.ints(rows).toArray();
        longs = random.longs(rows).toArray();
        String[] words = new String[key == Key.INT || key == Key.LONG ? 0 : rows];
        Arrays.setAll(words, row -> key == Key.SHORT_STRING ? Keys.word(1, 24, random) : Keys.word(25, 500, random));
        text = Keys.Text.of(words);
        intHashes = new int[rows];
        longHashes = new long[rows];
        hasher = switch (function) {
            case DEFAULT -> Hashes.defaultHash();
            case MURMUR3 -> Hashes.murmur3();
            case XXH64 -> Hashes.xxh64();
            case XXH3 -> Hashes.xxh3();
        };
        boolean onHeap = contender == Contender.LANEWORK_ON_HEAP;
        UnaryOperator<MemorySegment> place = onHeap ? UnaryOperator.identity() : Keys::nativeCopy;
        column = switch (key) {
            case INT -> Column.ofInts(place.apply(MemorySegment.ofArray(ints)));
            case LONG -> Column.ofLongs(place.apply(MemorySegment.ofArray(longs)));
            default -> onHeap ? text.heapColumn() : text.nativeColumn();
        };
        hashes = place.apply(MemorySegment.ofArray(new long[rows]).asSlice(0, (long) rows * hasher.byteSize()));
    }

    @Benchmark
    public void hash() {
        if (contender == Contender.HASH4J) {
            runHash4j();
        } else {
            hasher.hash(column, hashes);
        }
    }

    private void runHash4j() {
        switch (function) {
            case MURMUR3 -> loop(MURMUR3, intHashes);
            case XXH64 -> loop(XXH64, longHashes);
            case XXH3 -> loop(XXH3, longHashes);
            case DEFAULT -> loop(key == Key.INT || key == Key.LONG ? XXH3 : RAPIDHASH, longHashes);
        }
    }

    private void loop(Hasher64 peer, long[] out) {
        int[] offsets = text.offsets();
        switch (key) {
            case INT -> {
                for (int i = 0; i < out.length; i++) {
                    out[i] = peer.hashIntToLong(ints[i]);
                }
            }
            case LONG -> {
                for (int i = 0; i < out.length; i++) {
                    out[i] = peer.hashLongToLong(longs[i]);
                }
            }
            default -> {
                for (int i = 0; i < out.length; i++) {
                    out[i] = peer.hashBytesToLong(text.bytes(), offsets[i], offsets[i + 1] - offsets[i]);
                }
            }
        }
    }

    private void loop(Hasher32 peer, int[] out) {
        int[] offsets = text.offsets();
        switch (key) {
            case INT -> {
                for (int i = 0; i < out.length; i++) {
                    out[i] = peer.hashIntToInt(ints[i]);
                }
            }
            case LONG -> {
                for (int i = 0; i < out.length; i++) {
                    out[i] = peer.hashLongToInt(longs[i]);
                }
            }
            default -> {
                for (int i = 0; i < out.length; i++) {
                    out[i] = peer.hashBytesToInt(text.bytes(), offsets[i], offsets[i + 1] - offsets[i]);
                }
            }
        }
    }

    @TearDown
    public void verify() {
        if (function == Function.DEFAULT && contender == Contender.HASH4J) {
            hashes = MemorySegment.ofArray(IntStream.range(0, longHashes.length)
                    .mapToLong(this::streamedByHash4j)
                    .toArray());
        } else if (function == Function.DEFAULT) { // it has no second source, but a lone row takes the scalar code
            Arrays.setAll(longHashes, row -> Hashes.hash(column.slice(row, 1))[0]);
        } else if (contender == Contender.HASH4J) {
            hasher.hash(column, hashes);
        } else {
            runHash4j();
        }
        MemorySegment expected =
                function == Function.MURMUR3 ? MemorySegment.ofArray(intHashes) : MemorySegment.ofArray(longHashes);
        check(hashes.mismatch(expected) < 0, "hashes");
    }

    private long streamedByHash4j(int row) {
        int[] offsets = text.offsets();
        return switch (key) {
            case INT -> XXH3.hashStream().putInt(ints[row]).getAsLong();
            case LONG -> XXH3.hashStream().putLong(longs[row]).getAsLong();
            default ->
                RAPIDHASH
                        .hashStream()
                        .putBytes(text.bytes(), offsets[row], offsets[row + 1] - offsets[row])
                        .getAsLong();
        };
    }
}
