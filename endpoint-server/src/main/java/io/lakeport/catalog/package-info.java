/**
 * What exists, and who may use it: databases and their objects, the stored state, principals and permissions, the
 * {@code sys} views, and the record of activity. It may use {@code remote} and what that uses.
 */
package io.lakeport.catalog;
