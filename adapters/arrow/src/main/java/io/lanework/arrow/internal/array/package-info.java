/** The columnar format as plain memory: layouts, fields, and moving rows from one array to another. Nothing here knows Arrow Java's vectors. */
@NullMarked
package io.lanework.arrow.internal.array;

import org.jspecify.annotations.NullMarked;
