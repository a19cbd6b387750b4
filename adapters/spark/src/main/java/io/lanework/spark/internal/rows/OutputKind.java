package io.lanework.spark.internal.rows;

import java.util.Optional;
import org.apache.spark.sql.catalyst.plans.FullOuter$;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.catalyst.plans.LeftAnti$;
import org.apache.spark.sql.catalyst.plans.LeftOuter$;
import org.apache.spark.sql.catalyst.plans.LeftSemi$;
import org.apache.spark.sql.catalyst.plans.RightOuter$;

/** Which rows a join gives: Spark's join type, told by streamed and build side instead of left and right. */
enum OutputKind {
    INNER(false, false),
    STREAMED_OUTER(true, false),
    BUILD_OUTER(false, true),
    FULL_OUTER(true, true),
    SEMI(false, false),
    ANTI(true, false);

    final boolean keepsUnmatchedStreamed;
    final boolean keepsUnmatchedBuild;

    OutputKind(boolean keepsUnmatchedStreamed, boolean keepsUnmatchedBuild) {
        this.keepsUnmatchedStreamed = keepsUnmatchedStreamed;
        this.keepsUnmatchedBuild = keepsUnmatchedBuild;
    }

    /** Empty if the operator does not offer the type. */
    static Optional<OutputKind> of(JoinType type, boolean buildsLeft) {
        return Optional.ofNullable(
                switch (type) {
                    case InnerLike _ -> INNER;
                    case LeftOuter$ _ -> buildsLeft ? BUILD_OUTER : STREAMED_OUTER;
                    case RightOuter$ _ -> buildsLeft ? STREAMED_OUTER : BUILD_OUTER;
                    case FullOuter$ _ -> FULL_OUTER;
                    case LeftSemi$ _ when !buildsLeft -> SEMI;
                    case LeftAnti$ _ when !buildsLeft -> ANTI;
                    default -> null;
                });
    }

    boolean stopsAtFirstPartner() {
        return this == SEMI || this == ANTI;
    }
}
