package io.lanework.bench.cliffs;

import io.lanework.arrow.ArrowTable;
import io.lanework.kernels.Batch;
import io.lanework.kernels.Column;
import io.lanework.kernels.Selections;
import io.lanework.kernels.Workspace;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.jspecify.annotations.Nullable;

/**
 * Rows whose keys are known by their ranks, so that each answer can be worked out without the library.
 *
 * @param distinct the number of ranks
 * @param keyOfRank the first key's value, as a constant
 * @param left the columns "key" and "value". The low bits of a value are the rank of its row.
 * @param right the column "key", with the ranks that {@link #hasPartner} picks
 * @param dictionaries those of the tables
 * @param keys those of {@code left}, or several that together have their order
 * @param partners those of {@code right}, likewise
 * @param values that of {@code left}, and any further ones
 * @param condition the rows that count, unless all do
 */
@SuppressWarnings("ArrayRecordComponent") // samples are never compared
record Sample(
        int[] ranks,
        int distinct,
        KeyKind kind,
        IntFunction<Object> keyOfRank,
        ArrowTable left,
        ArrowTable right,
        DictionaryProvider dictionaries,
        List<Column> keys,
        List<Column> partners,
        List<Column> values,
        @Nullable Column condition) {
    static final int RANK_BITS = 24;

    static boolean hasPartner(int rank) {
        return rank % 4 == 0;
    }

    static int rankOf(long value) {
        return (int) value & ((1 << RANK_BITS) - 1);
    }

    int rows() {
        return ranks.length;
    }

    /** The ranks of the rows that count. */
    IntStream counting() {
        return IntStream.range(0, rows())
                .filter(row -> condition == null || condition.getBoolean(row))
                .map(row -> ranks[row]);
    }

    Sample with(
            List<Column> otherKeys,
            List<Column> otherPartners,
            List<Column> otherValues,
            @Nullable Column restriction) {
        return new Sample(
                ranks,
                distinct,
                kind,
                keyOfRank,
                left,
                right,
                dictionaries,
                otherKeys,
                otherPartners,
                otherValues,
                restriction);
    }

    Sample restrictedTo(Column restriction) {
        return with(keys, partners, values, restriction);
    }

    /** Copies the rows that count. Only the columns of the result are good, and of those the values only if asked for. */
    Sample filtered(boolean withValues, Arena arena, Workspace workspace) {
        List<Column> all = Stream.concat(keys.stream(), withValues ? values.stream() : Stream.empty())
                .toList();
        List<Column> kept = Selections.filter(Batch.of(all), Objects.requireNonNull(condition), arena, workspace)
                .columns();
        return with(kept.subList(0, keys.size()), partners, kept.subList(keys.size(), kept.size()), null);
    }

    /** The keys, and then the values. */
    Batch columns() {
        return Batch.of(Stream.concat(keys.stream(), values.stream()).toList());
    }
}
