package io.lanework.joins.internal.plan;

import io.lanework.joins.JoinTuning.PredicateOrder;
import io.lanework.joins.internal.keys.Word;
import io.lanework.joins.internal.spec.Condition;
import io.lanework.joins.internal.spec.Key;
import io.lanework.joins.internal.spec.Spec;
import io.lanework.kernels.internal.work.Operation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * How the conditions of a join are shared between matching and filtering.
 *
 * @param filters in the order that they are applied; they include the keys of a word that is only a hash
 */
public record Predicates(Word word, List<Condition> filters, String reason) {
    public static Predicates choose(Spec spec, Estimates estimates, Operation operation) {
        List<Key> keys = spec.keys();
        PredicateOrder order = spec.tuning().predicateOrder;
        if (order == PredicateOrder.AS_WRITTEN) {
            Word word = Word.of(keys.subList(0, 1), operation);
            List<Condition> filters = new ArrayList<>(word.unproven());
            filters.addAll(keys.subList(1, keys.size()));
            filters.addAll(spec.residuals());
            return new Predicates(word, filters, "as written");
        }
        if (order == PredicateOrder.BY_SELECTIVITY) {
            Word word = Word.of(List.of(mostSelective(keys, estimates)), operation);
            return around(word, keys, spec, estimates::selectivity, "the most selective key, as tuned");
        }
        Word together = Word.of(keys, operation);
        if (keys.size() == 1 || order == PredicateOrder.KEYS_TOGETHER) {
            return around(together, keys, spec, estimates::selectivity, keys.size() == 1 ? "the only key" : "as tuned");
        }
        if (together.isPacked()) {
            return around(
                    together, keys, spec, estimates::selectivity, "all keys fit in one word, so none needs confirming");
        }
        Key best = mostSelective(keys, estimates);
        return estimates.suffices(best)
                ? around(
                        Word.of(List.of(best), operation),
                        keys,
                        spec,
                        estimates::selectivity,
                        "the most selective key leaves few candidates")
                : around(together, keys, spec, estimates::selectivity, "no key alone is selective enough");
    }

    /** Matches on a word, and filters by the rest of {@code keys} and the residuals, in ascending selectivity. */
    public static Predicates around(
            Word word, List<Key> keys, Spec spec, ToDoubleFunction<Condition> selectivity, String reason) {
        if (word.isPacked()
                && word.keys().size() == keys.size()
                && spec.residuals().isEmpty()) {
            return new Predicates(word, List.of(), reason);
        }
        List<Condition> filters = new ArrayList<>(keys);
        filters.removeAll(word.keys());
        filters.addAll(spec.residuals());
        filters.sort(Comparator.comparingDouble(selectivity));
        filters.addAll(word.unproven()); // last, since nearly all candidates pass
        // The caller's predicates are promised pairs with equal keys.
        int custom = 0;
        while (custom < filters.size() && !(filters.get(custom) instanceof Condition.Custom)) {
            custom++;
        }
        filters.subList(custom, filters.size()).sort(Comparator.comparing(condition -> !(condition instanceof Key)));
        return new Predicates(word, filters, reason);
    }

    private static Key mostSelective(List<Key> keys, Estimates estimates) {
        return Collections.min(keys, Comparator.comparingDouble(estimates::selectivity));
    }

    /** Whether all candidates are partners. */
    public boolean areExact() {
        return filters.isEmpty();
    }
}
