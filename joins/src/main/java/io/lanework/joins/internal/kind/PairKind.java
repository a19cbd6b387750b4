package io.lanework.joins.internal.kind;

import io.lanework.joins.internal.flow.Marks;
import io.lanework.joins.internal.flow.Pairs;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Inner and outer joins: partners pass straight through, and the lone rows of the preserved sides follow. */
record PairKind(List<Leftover> leftovers) implements Kind {
    static PairKind preserving(Marks... sides) {
        return new PairKind(Stream.of(sides)
                .map(marks -> new Leftover(marks, Leftover.Wanted.ALONE))
                .toList());
    }

    @Override
    public Consumer<Pairs> newWorker(Consumer<Pairs> outlet) {
        return leftovers.isEmpty()
                ? outlet
                : partners -> {
                    for (int i = 0; i < leftovers.size(); i++) {
                        leftovers.get(i).marks().settle(partners, Marks.PARTNER);
                    }
                    outlet.accept(partners);
                };
    }
}
