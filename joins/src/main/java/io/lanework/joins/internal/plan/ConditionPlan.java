package io.lanework.joins.internal.plan;

import io.lanework.joins.JoinKind;
import io.lanework.joins.JoinSide;
import io.lanework.joins.JoinTuning.PredicateOrder;
import io.lanework.joins.TableScheme;
import io.lanework.joins.internal.flow.OutputShape;
import io.lanework.joins.internal.inequality.InequalityMatch;
import io.lanework.joins.internal.keys.NormalizedKey;
import io.lanework.joins.internal.spec.Condition;
import io.lanework.joins.internal.spec.JoinSpec;
import io.lanework.joins.internal.spec.KeyCondition;
import io.lanework.kernels.internal.exec.Operation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.ToDoubleFunction;

/**
 * How the conditions of a join are shared between matching and filtering.
 *
 * @param filters in the order that they are applied; they include the keys of a normalized key that is only a hash
 */
public record ConditionPlan(NormalizedKey normalizedKey, List<Condition> filters, String reason) {
    public static ConditionPlan choose(JoinSpec spec, Selectivities selectivities, Operation operation) {
        List<KeyCondition> keys = spec.keys();
        if (keys.isEmpty()) {
            return around(NormalizedKey.hashOf(keys), keys, spec, selectivities::selectivity, "there is none");
        }
        PredicateOrder order = spec.tuning.predicateOrder;
        if (order == PredicateOrder.AS_WRITTEN) {
            NormalizedKey normalized = NormalizedKey.of(keys.subList(0, 1), operation);
            List<Condition> filters = new ArrayList<>(normalized.unproven());
            filters.addAll(keys.subList(1, keys.size()));
            filters.addAll(spec.residuals());
            return new ConditionPlan(normalized, filters, "as written");
        }
        BiFunction<NormalizedKey, String, ConditionPlan> matching =
                (normalized, reason) -> around(normalized, keys, spec, selectivities::selectivity, reason);
        if (order == PredicateOrder.BY_SELECTIVITY) {
            return matching.apply(
                    NormalizedKey.of(List.of(mostSelective(keys, selectivities)), operation),
                    "the most selective key, as tuned");
        }
        NormalizedKey together = NormalizedKey.of(keys, operation);
        if (keys.size() == 1 || order == PredicateOrder.KEYS_TOGETHER) {
            return matching.apply(together, keys.size() == 1 ? "the only key" : "as tuned");
        }
        if (together.isPacked()) {
            return matching.apply(together, "all keys fit in one long, so none needs confirming");
        }
        KeyCondition best = mostSelective(keys, selectivities);
        return selectivities.suffices(best)
                ? matching.apply(
                        NormalizedKey.of(List.of(best), operation), "the most selective key leaves few candidates")
                : matching.apply(together, "no key alone is selective enough");
    }

    /**
     * For batches, which are not sampled: the key suits any values, and the filters go by their estimates.
     *
     * @param words those of each key, if the table holds them inline
     */
    public static ConditionPlan ofTypes(JoinSpec spec, List<Integer> words) {
        NormalizedKey normalized =
                words.isEmpty() ? NormalizedKey.ofTypes(spec.keys()) : NormalizedKey.inline(spec.keys(), words);
        return around(normalized, spec.keys(), spec, Selectivities::assumed, "streamed");
    }

    /** Returns this plan with all keys compared in one table, if some are left to filters and the table has room; or else this. */
    public ConditionPlan inlined(JoinSpec spec, JoinSide buildSide, Operation operation) {
        List<Condition> residuals = new ArrayList<>(filters);
        PredicateOrder order = spec.tuning.predicateOrder;
        if (!residuals.removeIf(KeyCondition.class::isInstance)
                || spec.tuning.table != TableScheme.AUTO
                || (order != PredicateOrder.AUTO && order != PredicateOrder.KEYS_TOGETHER)
                || !TableChoice.isPlentiful(operation.memory.available(), spec.rows(buildSide))) {
            return this;
        }
        NormalizedKey inline = NormalizedKey.inline(spec.keys(), buildSide, operation);
        return inline.isExact()
                ? new ConditionPlan(inline, residuals, "all keys fit in the table, so none needs confirming")
                : this;
    }

    /** Matches on a normalized key, and filters by the rest of {@code keys} and the residuals, in ascending selectivity. */
    public static ConditionPlan around(
            NormalizedKey normalized,
            List<KeyCondition> keys,
            JoinSpec spec,
            ToDoubleFunction<Condition> selectivity,
            String reason) {
        if (normalized.isExact()
                && normalized.keys().size() == keys.size()
                && spec.residuals().isEmpty()) {
            return new ConditionPlan(normalized, List.of(), reason);
        }
        List<Condition> filters = new ArrayList<>(keys);
        filters.removeAll(normalized.keys());
        filters.addAll(spec.residuals());
        filters.sort(Comparator.comparingDouble(selectivity));
        filters.addAll(normalized.unproven()); // last, since nearly all candidates pass
        // The caller's predicates are promised pairs with equal keys.
        int custom = 0;
        while (custom < filters.size() && !(filters.get(custom) instanceof Condition.Custom)) {
            custom++;
        }
        filters.subList(custom, filters.size())
                .sort(Comparator.comparing(condition -> !(condition instanceof KeyCondition)));
        return new ConditionPlan(normalized, filters, reason);
    }

    private static KeyCondition mostSelective(List<KeyCondition> keys, Selectivities selectivities) {
        return Collections.min(keys, Comparator.comparingDouble(selectivities::selectivity));
    }

    /** Returns this plan without the filters that an inequality join makes needless. */
    public ConditionPlan after(InequalityMatch match) {
        List<Condition> left = new ArrayList<>(filters);
        left.removeAll(match.keys());
        left.removeAll(match.inequalities());
        left.removeIf(filter -> filter instanceof Condition.AsOf asOf && asOf.tolerance() == null);
        return new ConditionPlan(normalizedKey, left, reason);
    }

    /** Whether all candidates are partners. */
    public boolean areExact() {
        return filters.isEmpty();
    }

    /** Whether one build row of each key is enough: the kind returns only probe rows, and no filter could prefer another. */
    public boolean needOneRowPerKey(JoinKind kind, JoinSide buildSide) {
        return !OutputShape.of(kind).has(buildSide) && areExact();
    }
}
