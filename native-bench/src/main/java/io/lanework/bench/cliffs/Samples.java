package io.lanework.bench.cliffs;

import io.lanework.arrow.ArrowTable;
import io.lanework.kernels.Column;
import io.lanework.kernels.Predicates;
import io.lanework.kernels.Selections;
import io.lanework.kernels.Workspace;
import io.lanework.sort.Sorts;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VariableWidthFieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ViewVarCharVector;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.FieldType;

/** Makes the inputs of one axis, each only once, and owns their memory. They lie in Arrow's vectors, so that every interface reads the same bytes. */
final class Samples implements AutoCloseable {
    /** Stands for lengths from 8 to 24. */
    static final int MIXED_LENGTHS = 0;

    /** The first letters of a string grow with its rank. */
    private static final int ORDERED_LETTERS = 5;

    private static final int LETTERS = 26;

    final int rows;
    final Workspace workspace;
    final Workspace oneThread = Workspace.builder().build();
    final BufferAllocator allocator = new RootAllocator();

    /** Room for a long for each row. */
    final MemorySegment output;

    /** Each row once, in random order. */
    final int[] shuffled;

    private final Arena arena = Arena.ofShared();
    private final Map<List<Object>, Sample> samples = new HashMap<>();
    private final Map<Double, Column> conditions = new HashMap<>();
    private final List<Column> moreValues = new ArrayList<>();
    private final List<FieldVector> vectors = new ArrayList<>();

    Samples(int rows, Workspace workspace) {
        this.rows = rows;
        this.workspace = workspace;
        output = arena.allocate(ValueLayout.JAVA_LONG, rows);
        shuffled =
                Sorts.argsort(Column.of(new SplittableRandom(rows).longs(rows).toArray()));
    }

    /** Rows in random order, among which each of so many keys is equally common. */
    Sample of(KeyKind kind, int distinct, int length) {
        return samples.computeIfAbsent(
                List.of(kind, distinct, length), _ -> generate(kind, Math.clamp(distinct, 1, rows), length));
    }

    Sample of(KeyKind kind, int distinct) {
        return of(kind, distinct, MIXED_LENGTHS);
    }

    private Sample generate(KeyKind kind, int distinct, int length) {
        SplittableRandom random = new SplittableRandom(distinct);
        int[] ranks = IntStream.of(shuffled).map(row -> row % distinct).toArray();
        long[] numbers =
                ascending(distinct, kind.isText() ? (long) Math.pow(LETTERS, ORDERED_LETTERS) : Long.MAX_VALUE, random);
        byte[][] words = LongStream.of(numbers)
                .limit(kind.isText() ? distinct : 0)
                .mapToObj(number -> word(number, length == MIXED_LENGTHS ? random.nextInt(8, 25) : length, random))
                .toArray(byte[][]::new);
        var dictionaries = new DictionaryProvider.MapDictionaryProvider();
        DictionaryEncoding encoding = new DictionaryEncoding(0, false, null);
        if (kind == KeyKind.DICTIONARY) {
            dictionaries.put(new Dictionary(
                    strings(
                            new VarCharVector("words", allocator),
                            IntStream.range(0, distinct).toArray(),
                            words),
                    encoding));
        }
        Function<int[], FieldVector> keys = some -> switch (kind) {
            case INTS -> integers(new IntVector("key", allocator), some, rank -> rank);
            case DICTIONARY ->
                integers(
                        new IntVector("key", new FieldType(true, encoding.getIndexType(), encoding), allocator),
                        some,
                        rank -> rank);
            case LONGS -> integers(new BigIntVector("key", allocator), some, rank -> numbers[rank]);
            case STRINGS -> strings(new VarCharVector("key", allocator), some, words);
            case VIEWS -> strings(new ViewVarCharVector("key", allocator), some, words);
        };
        FieldVector values = integers(
                new BigIntVector("value", allocator),
                ranks,
                rank -> (random.nextLong(1 << 12) << Sample.RANK_BITS) | rank);
        ArrowTable left = ArrowTable.of(VectorSchemaRoot.of(keys.apply(ranks), values), dictionaries)
                .using(workspace);
        int[] partners = IntStream.of(shuffled)
                .filter(rank -> rank < distinct && Sample.hasPartner(rank))
                .toArray();
        ArrowTable right = ArrowTable.of(VectorSchemaRoot.of(keys.apply(partners)), dictionaries)
                .using(workspace);
        IntFunction<Object> keyOfRank =
                rank -> kind.isText() ? words[rank] : (Object) (kind == KeyKind.INTS ? rank : numbers[rank]);
        return new Sample(
                ranks,
                distinct,
                kind,
                keyOfRank,
                left,
                right,
                dictionaries,
                List.of(left.view("key")),
                List.of(right.view("key")),
                List.of(left.view("value")),
                null);
    }

    /** Distinct numbers that are spread at random from 0 up to a bound. */
    private static long[] ascending(int count, long bound, SplittableRandom random) {
        long stride = bound / count;
        return LongStream.range(0, count)
                .map(rank -> rank * stride + random.nextLong(stride))
                .toArray();
    }

    private static byte[] word(long number, int length, SplittableRandom random) {
        byte[] word = new byte[length];
        for (int i = length - 1; i >= 0; i--) {
            word[i] = (byte) ('a' + (i < ORDERED_LETTERS ? number % LETTERS : random.nextInt(LETTERS)));
            number /= i < ORDERED_LETTERS ? LETTERS : 1;
        }
        return word;
    }

    private FieldVector integers(BaseIntVector vector, int[] ranks, IntToLongFunction valueOfRank) {
        for (int row = 0; row < ranks.length; row++) {
            vector.setWithPossibleTruncate(row, valueOfRank.applyAsLong(ranks[row]));
        }
        return own(vector, ranks.length);
    }

    private FieldVector strings(VariableWidthFieldVector vector, int[] ranks, byte[][] words) {
        for (int row = 0; row < ranks.length; row++) {
            vector.setSafe(row, words[ranks[row]]);
        }
        return own(vector, ranks.length);
    }

    private FieldVector own(FieldVector vector, int count) {
        vector.setValueCount(count);
        vectors.add(vector);
        return vector;
    }

    /** Is true for about so many percent of the rows, at random. */
    Column condition(double percent) {
        return conditions.computeIfAbsent(
                percent,
                _ -> Predicates.into(arena)
                        .less(
                                Column.of(new SplittableRandom(1)
                                        .doubles(rows, 0, 100)
                                        .toArray()),
                                percent));
    }

    /** A sample with so many columns of values. */
    Sample withValues(Sample sample, int columns) {
        while (moreValues.size() < columns - 1) {
            moreValues.add(copy(Column.of(
                    new SplittableRandom(moreValues.size()).longs(rows, 0, 1000).toArray())));
        }
        return sample.with(
                sample.keys(),
                sample.partners(),
                Stream.concat(sample.values().stream(), moreValues.stream())
                        .limit(columns)
                        .toList(),
                null);
    }

    /** A sample of ints below 2^16, with each key cut into so many columns of its digits. */
    Sample withKeys(Sample ints, int columns) {
        int bits = Short.SIZE / columns;
        Function<Column, List<Column>> digits = key -> IntStream.range(0, columns)
                .mapToObj(digit -> copy(Column.of(IntStream.range(0, key.size())
                        .map(row -> (int) (key.getLong(row) >> (bits * (columns - 1 - digit))) & ((1 << bits) - 1))
                        .toArray())))
                .toList();
        return samples.computeIfAbsent(
                List.of(ints.distinct(), columns),
                _ -> ints.with(
                        digits.apply(ints.keys().getFirst()),
                        digits.apply(ints.partners().getFirst()),
                        ints.values(),
                        null));
    }

    /** The left table of a sample, in batches. */
    List<VectorSchemaRoot> batches(Sample sample, int batchRows) {
        List<VectorSchemaRoot> batches = new ArrayList<>();
        for (int first = 0; first < rows; first += batchRows) {
            batches.add(sample.left().vectors().slice(first, Math.min(batchRows, rows - first)));
            vectors.addAll(batches.getLast().getFieldVectors());
        }
        return batches;
    }

    private Column copy(Column column) {
        return Selections.concat(List.of(column), arena);
    }

    @Override
    public void close() {
        vectors.forEach(FieldVector::close);
        allocator.close();
        oneThread.close();
        arena.close();
    }
}
