/* Each quarter brings price changes, the quarter's sales, and then a snapshot of the customers. New
 * customers buy before a snapshot lists them, so their sales wait at -99 and are re-keyed. */
#include "core/demo/sample.h"

#include "db/db.h"

#include <errno.h>

constexpr int SEED = 7;
constexpr int QUARTERS = 12;
constexpr int FIRST_CUSTOMERS = 120;
constexpr int JOINERS_PER_QUARTER = 6;
constexpr int FIRST_ID = 1001;

static const char *const places[] = {
    "Harbour", "Juniper", "Lantern", "Meadow",    "Copper", "Willow", "Northgate", "Saffron",
    "Granite", "Orchard", "Beacon",  "Driftwood", "Fjord",  "Maple",  "Old Mill",  "Riverside",
};
static const char *const houses[] = {
    "House", "Corner", "Yard",  "Rooms",   "Hall",    "Terrace", "Court",
    "Table", "Works",  "Lodge", "Kitchen", "Gardens", "Quay",
};
static const char *const cities[] = {"Oslo",   "Bern",  "Riga",  "Porto", "Kraków", "Malmö",
                                     "Zürich", "Ghent", "Turin", "Leeds", "Lyon",   "Graz"};
static const char *const segments[] = {"cafe", "hotel", "grocer", "office"};

static const struct {
    const char *name, *category;
    int cents;
} goods[] = {
    {"Morning Fog Black", "Tea", 1450},   {"Jade Spring Green", "Tea", 1890},
    {"Smoked Pine", "Tea", 2150},         {"Night Garden Mint", "Tea", 990},
    {"Ember Espresso", "Coffee", 2490},   {"Long Shadow Filter", "Coffee", 2190},
    {"Quiet Hour Decaf", "Coffee", 2290}, {"Highland Single Lot", "Coffee", 3450},
    {"Velvet Cocoa", "Pantry", 1290},     {"Amber Sugar", "Pantry", 450},
    {"Oat Biscuits", "Pantry", 690},      {"Spiced Chai Syrup", "Pantry", 1150},
    {"Glass Teapot", "Equipment", 3900},  {"Hand Grinder", "Equipment", 6400},
    {"Paper Filters", "Equipment", 550},  {"Stoneware Cups", "Equipment", 2800},
};

constexpr int GOODS = G_N_ELEMENTS(goods);
constexpr int CHAI_SYRUP = 11;
/* The last quarter's joiners, and one more who is in no snapshot yet. */
constexpr int CUSTOMERS = FIRST_CUSTOMERS + QUARTERS * JOINERS_PER_QUARTER + 1;

typedef struct {
    const char *city, *segment;
    bool has_left;
} Customer;

typedef struct {
    const char *folder;
    GArray *files;
    GRand *random;
    Customer customers[CUSTOMERS];
    int customer_count;
    int cents[GOODS];
    int sale_id;
} Sample;

static int sample_below(Sample *sample, size_t limit)
{
    return g_rand_int_range(sample->random, 0, (int32_t)limit);
}

#define SAMPLE_PICK(sample, list) (list)[sample_below(sample, G_N_ELEMENTS(list))]

static bool sample_save(Sample *sample, const char *entity, Instant day, const GString *text,
                        GError **error)
{
    char date[INSTANT_TEXT_SIZE];
    instant_format_date(day, date);
    g_autofree char *path = g_strdup_printf("%s/%s_%s.csv", sample->folder, entity, date);
    g_array_append_vals(sample->files, &(SampleFile){entity, day}, 1);
    return g_file_set_contents_full(path, text->str, (gssize)text->len, G_FILE_SET_CONTENTS_NONE,
                                    0666, error);
}

static void admit_customers(Sample *sample, int count)
{
    for (int i = 0; i < count; i++) {
        Customer *customer = &sample->customers[sample->customer_count++];
        customer->city = SAMPLE_PICK(sample, cities);
        customer->segment = SAMPLE_PICK(sample, segments);
    }
}

static void change_customers(Sample *sample)
{
    for (int i = 0; i < sample->customer_count; i++) {
        Customer *customer = &sample->customers[i];
        int luck = sample_below(sample, 100);
        if (customer->has_left) {
            customer->has_left = luck >= 25;
        } else if (luck < 9) {
            customer->city = SAMPLE_PICK(sample, cities);
        } else if (luck < 13) {
            customer->segment = SAMPLE_PICK(sample, segments);
        } else if (luck < 15) {
            customer->has_left = true;
        }
    }
}

static bool write_customers(Sample *sample, Instant day, GError **error)
{
    g_autoptr(GString) text = g_string_new("Customer ID,Name,City,Segment\n");
    for (int i = 0; i < sample->customer_count; i++) {
        const Customer *customer = &sample->customers[i];
        if (!customer->has_left) {
            g_string_append_printf(
                text, "%d,%s %s,%s,%s\n", FIRST_ID + i, places[(size_t)i % G_N_ELEMENTS(places)],
                houses[(size_t)i % G_N_ELEMENTS(houses)], customer->city, customer->segment);
        }
    }
    return sample_save(sample, "customer", day, text, error);
}

#define PRODUCT_HEADER "SKU,Name,Category,List Price,Changed On\n"

static void append_product(GString *text, int index, const char *category, int cents, Instant day)
{
    char date[INSTANT_TEXT_SIZE];
    instant_format_date(day, date);
    g_string_append_printf(text, "P%03d,%s,%s,%d.%02d,%s\n", index + 1, goods[index].name, category,
                           cents / 100, cents % 100, date);
}

static bool write_prices(Sample *sample, Instant day, bool is_first, GError **error)
{
    g_autoptr(GString) text = g_string_new(PRODUCT_HEADER);
    for (int i = 0; i < GOODS; i++) {
        if (is_first || (i != CHAI_SYRUP && sample_below(sample, 4) == 0)) {
            sample->cents[i] = is_first ? goods[i].cents : sample->cents[i] * 106 / 1000 * 10;
            append_product(text, i, goods[i].category, sample->cents[i], day);
        }
    }
    return sample_save(sample, "product", day, text, error);
}

/* News, today, of a change that happened long ago. */
static bool write_backdated_change(Sample *sample, Instant today, GError **error)
{
    g_autoptr(GString) text = g_string_new(PRODUCT_HEADER);
    append_product(text, CHAI_SYRUP, "Tea", sample->cents[CHAI_SYRUP],
                   instant_add_months(today, -14));
    return sample_save(sample, "product", today, text, error);
}

/* `quantity` replaces the number sold, unless it is nullptr. */
static void append_sale(Sample *sample, GString *text, Instant at, int customer,
                        const char *quantity)
{
    int product = sample_below(sample, GOODS);
    int count = 1 + sample_below(sample, 12);
    int cents = count * sample->cents[product];
    char time[INSTANT_TEXT_SIZE];
    instant_format(at, time);
    g_autofree char *sold = quantity ? g_strdup(quantity) : g_strdup_printf("%d", count);
    g_string_append_printf(text, "%d,%s,%d,P%03d,%s,%d.%02d,%s\n", ++sample->sale_id, time,
                           FIRST_ID + customer, product + 1, sold, cents / 100, cents % 100, time);
}

static void append_day_of_sales(Sample *sample, GString *text, Instant day)
{
    bool is_weekend = instant_weekday(day) >= 5;
    int count = sample->customer_count / (is_weekend ? 40 : 12) + sample_below(sample, 6);
    Instant at = day + 7 * INSTANT_HOUR;
    for (int i = 0; i < count; i++) {
        at += (60 + sample_below(sample, 2400)) * INSTANT_SECOND;
        int customer = sample_below(sample, (size_t)sample->customer_count);
        if (!sample->customers[customer].has_left) {
            append_sale(sample, text, at, customer, nullptr);
        }
    }
}

static bool write_sales(Sample *sample, Instant from, Instant until, bool is_last, GError **error)
{
    g_autoptr(GString) text =
        g_string_new("Sale ID,Sold At,Customer ID,SKU,Quantity,Amount,Recorded At\n");
    for (Instant day = from; day < until; day += INSTANT_DAY) {
        append_day_of_sales(sample, text, day);
    }
    if (is_last) {
        append_sale(sample, text, until - 50 * INSTANT_MINUTE, CUSTOMERS - 1, nullptr);
        append_sale(sample, text, until - 40 * INSTANT_MINUTE, CUSTOMERS - 1, nullptr);
        append_sale(sample, text, until - 30 * INSTANT_MINUTE, 1, "two");
        append_sale(sample, text, until - 20 * INSTANT_MINUTE, 2, "-3");
    }
    return sample_save(sample, "sales", until, text, error);
}

static bool write_quarter(Sample *sample, Instant today, int quarter, GError **error)
{
    Instant from = instant_add_months(today, 3 * (quarter - QUARTERS));
    Instant until = instant_add_months(today, 3 * (quarter + 1 - QUARTERS));
    bool is_last = quarter == QUARTERS - 1;
    if ((quarter == 0 && !write_customers(sample, from, error)) ||
        (quarter % 2 == 0 && !write_prices(sample, from, quarter == 0, error))) {
        return false;
    }
    change_customers(sample);
    admit_customers(sample, JOINERS_PER_QUARTER);
    if (is_last) {
        sample->customers[7] = (Customer){cities[0], "hotle", false};
    }
    return write_sales(sample, from, until, is_last, error) &&
           write_customers(sample, until, error);
}

GArray *sample_write(const char *folder, Instant today, GError **error)
{
    if (g_mkdir_with_parents(folder, 0777) != 0) {
        error_set(error, ERROR_FAILED, "can't create %s: %s", folder, g_strerror(errno));
        return nullptr;
    }
    g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof(SampleFile));
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    Sample sample = {.folder = folder, .files = files, .random = random};
    admit_customers(&sample, FIRST_CUSTOMERS);
    for (int quarter = 0; quarter < QUARTERS; quarter++) {
        if (!write_quarter(&sample, today, quarter, error)) {
            return nullptr;
        }
    }
    return write_backdated_change(&sample, today, error) ? g_steal_pointer(&files) : nullptr;
}

bool sample_write_visits(const char *folder, Instant today, GError **error)
{
    constexpr int SECONDS_APART = 30;
    constexpr int DAYS = SAMPLE_VISIT_DAYS + 7;
    g_autofree char *path = g_build_filename(folder, "web_shop.db", nullptr);
    g_autoptr(Db) db = db_open(path, DB_CREATE, error);
    Instant start = today - SAMPLE_VISIT_DAYS * INSTANT_DAY;
    return db && db_begin(db, error) &&
           db_script(
               db,
               "DROP TABLE IF EXISTS visits; CREATE TABLE visits (visit_id INTEGER PRIMARY KEY, "
               "visited_at TIMESTAMP, customer_id INTEGER, sku TEXT, seconds INTEGER)",
               error) &&
           db_run(db,
                  "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < $1) "
                  "INSERT INTO visits SELECT i, datetime($2 + i * $3 - i * i % 41, 'unixepoch'), "
                  "$4 + i * i % 7919 % $5, printf('P%03d', 1 + i * i % 1009 % $6), "
                  "5 + i * i % 293 FROM n WHERE i * i % 1013 % 100 < 40 + 8 * (i * $3 / 86400 % 7) "
                  "+ i * $3 / 86400 * 7 % 13",
                  DB_ARGS(value_integer(DAYS * INSTANT_DAY / INSTANT_SECOND / SECONDS_APART),
                          value_integer(start / INSTANT_SECOND), value_integer(SECONDS_APART),
                          value_integer(FIRST_ID), value_integer(FIRST_CUSTOMERS),
                          value_integer(GOODS)),
                  error) &&
           db_commit(db, error);
}
