package io.lanework.joins.internal.table;

import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.driver.ProbePass;
import io.lanework.joins.internal.inequality.InequalityIndex;
import io.lanework.joins.internal.inequality.InequalityMatch;
import io.lanework.joins.internal.inequality.SideRows;
import io.lanework.joins.internal.match.HashIndex;
import io.lanework.joins.internal.match.HashProber;
import io.lanework.joins.internal.match.Morsels;
import io.lanework.joins.internal.plan.InequalityPlanner;
import io.lanework.joins.internal.spec.Condition;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.key.TupleSource;
import java.util.List;

/** What the probe rows of a pass are looked up in. */
interface PassIndex {
    /**
     * One thread's use of an index, for the probe columns of a pass.
     *
     * @param rows those that its morsels count in
     * @param filters the conditions that the index leaves open
     */
    record Probe(Morsels morsels, int rows, List<Condition> filters) {}

    Probe open(ProbePass pass, JoinSide probeSide, Operation operation);

    static PassIndex of(HashIndex index) {
        return (pass, side, operation) -> {
            TupleSource keys = pass.keys(side, operation);
            return new Probe(
                    new HashProber(index, keys.open(operation), operation)::start,
                    keys.rows(),
                    pass.conditions().filters());
        };
    }

    static PassIndex of(InequalityIndex index) {
        return (pass, side, operation) -> {
            InequalityMatch match = InequalityPlanner.matchOf(pass.spec(), pass.conditions(), side.other());
            SideRows rows = match.rows(
                    side, pass.takingPart(side, operation), pass.spec().rows(side));
            return new Probe(
                    index.newProber(match, rows, operation)::start,
                    rows.to(),
                    pass.conditions().after(match).filters());
        };
    }
}
