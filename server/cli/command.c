#include "server/cli/command.h"

#include <assert.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "server/cli/terminal.h"
#include "world/base/error.h"

/* --- Help --- */

static void print_flag(const ll_flag *flag) {
    char label[64];
    snprintf(label, sizeof label, "%s%s%s %s", flag->alias ? flag->alias : "",
             flag->alias ? ", " : "", flag->name, flag->value ? flag->value : "");
    printf("  %-24s%s\n", label, flag->help);
}

void ll_command_print_help(const ll_command *command) {
    printf("Usage: livelink %s", command->name);
    for (const char *const *operand = command->operands; *operand; operand++)
        printf(" %s", *operand);
    printf(" [OPTIONS]\n\n%s.\n%s\n\nOptions:\n", command->summary, command->details);
    for (const ll_flag *flag = command->flags; flag->name; flag++)
        print_flag(flag);
    print_flag(&(ll_flag){.name = "--help", .alias = "-h", .help = "Print this help"});
}

ll_exit ll_command_misused(const ll_command *command, const ll_error *error) {
    ll_complain("%s", error->message);
    fprintf(stderr, "Try 'livelink %s%s--help'.\n", command ? command->name : "",
            command ? " " : "");
    return LL_EXIT_USAGE;
}

/* --- Parsing --- */

static const ll_flag *find_flag(const ll_command *command, const char *name) {
    for (const ll_flag *flag = command->flags; flag->name; flag++) {
        if (!strcmp(flag->name, name) || (flag->alias && !strcmp(flag->alias, name))) return flag;
    }
    return NULL;
}

static bool fail_unknown_flag(const ll_command *command, const char *name, ll_error *error) {
    ll_suggestion suggestion = {.given = name};
    for (const ll_flag *flag = command->flags; flag->name; flag++)
        ll_suggestion_offer(&suggestion, flag->name);
    ll_suggestion_offer(&suggestion, "--help");
    ll_fail(error, LL_ERROR_INVALID, "unknown option \"%s\"", name);
    return ll_error_suggest(error, &suggestion);
}

static bool check_number(const ll_flag *flag, const char *text, ll_error *error) {
    errno = 0;
    uint64_t number = strtoull(text, NULL, 10);
    if (!text[strspn(text, "0123456789")] && !errno && number >= flag->min && number <= flag->max)
        return true;
    return ll_fail(error, LL_ERROR_INVALID,
                   "%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not \"%s\"",
                   flag->name, flag->min, flag->max, text);
}

static bool add_repeat(ll_arguments *arguments, const ll_flag *flag, const char *value,
                       ll_error *error) {
    const char **values = arguments->repeats[flag - arguments->command->flags];
    for (size_t i = 0; i < LL_COMMAND_REPEATS_MAX; i++) {
        if (values[i]) continue;
        values[i] = value;
        return true;
    }
    return ll_fail(error, LL_ERROR_LIMIT, "%s may be given at most %d times", flag->name,
                   LL_COMMAND_REPEATS_MAX);
}

/* Reads "--flag", "--flag=value" or "--flag value", leaving *word on the last word that it took. */
static bool take_flag(ll_arguments *arguments, char *const **word, ll_error *error) {
    const ll_command *command = arguments->command;
    const char *equals = strchr(**word, '=');
    char name[LL_MESSAGE_BYTES_MAX / 2];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(**word, "="), **word);
    const ll_flag *flag = find_flag(command, name);
    if (!flag) return fail_unknown_flag(command, name, error);

    const char *value = "";
    if (flag->value) {
        value = equals ? equals + 1 : *++*word;
        if (!value || !*value)
            return ll_fail(error, LL_ERROR_INVALID, "%s needs a value: %s", name, flag->value);
        if (flag->max && !check_number(flag, value, error)) return false;
    } else if (equals) {
        return ll_fail(error, LL_ERROR_INVALID, "%s takes no value", name);
    }
    arguments->values[flag - command->flags] = value;
    return !flag->repeats || add_repeat(arguments, flag, value, error);
}

static bool parse(ll_arguments *arguments, char *const *word, ll_error *error) {
    const char *const *names = arguments->command->operands;
    size_t count = 0;
    for (bool flags_ended = false; *word; word++) {
        if (!flags_ended && strcmp(*word, "--") == 0) {
            flags_ended = true;
        } else if (!flags_ended && (*word)[0] == '-' && (*word)[1]) {
            if (!take_flag(arguments, &word, error)) return false;
        } else if (names[count]) {
            arguments->operands[count++] = *word;
        } else {
            return ll_fail(error, LL_ERROR_INVALID, "unexpected argument \"%s\"", *word);
        }
    }
    if (!names[count] || names[count][0] == '[') return true;
    return ll_fail(error, LL_ERROR_INVALID, "%s needs %s", arguments->command->name, names[count]);
}

ll_exit ll_command_run(const ll_command *command, char *const *words) {
    for (char *const *word = words; *word && strcmp(*word, "--") != 0; word++) {
        if (strcmp(*word, "--help") == 0 || strcmp(*word, "-h") == 0) {
            ll_command_print_help(command);
            return LL_EXIT_SUCCESS;
        }
    }
    ll_arguments arguments = {.command = command};
    ll_error error;
    if (!parse(&arguments, words, &error)) return ll_command_misused(command, &error);
    return command->run(&arguments);
}

static size_t place_of(const ll_arguments *arguments, const char *flag) {
    const ll_flag *found = find_flag(arguments->command, flag);
    assert(found);
    return (size_t)(found - arguments->command->flags);
}

const char *ll_argument(const ll_arguments *arguments, const char *flag) {
    return arguments->values[place_of(arguments, flag)];
}

const char *const *ll_argument_list(const ll_arguments *arguments, const char *flag) {
    return arguments->repeats[place_of(arguments, flag)];
}

uint64_t ll_argument_number(const ll_arguments *arguments, const char *flag, uint64_t otherwise) {
    const char *text = ll_argument(arguments, flag);
    return text ? strtoull(text, NULL, 10) : otherwise;
}
