/** The kinds of field that steps' forms are made of, each bound to a setting by its name. */
import {
  Autocomplete,
  Checkbox,
  Group,
  Input,
  Paper,
  Select,
  Stack,
  TagsInput,
  Text,
  TextInput,
} from "@mantine/core";
import { Fragment, type ReactNode } from "react";
import { scalarText } from "../../api/exact";
import type { Column, Scalar } from "../../api/types";
import { AddButton, RemoveButton } from "../../shell/ListButtons";
import { without } from "../../shell/lists";
import { ConditionList, type Conditions, MatchSelect } from "../ConditionList";
import { FormulaField } from "../FormulaField";
import { ColumnSelect, ColumnsSelect, type ErrorAt, FieldRow, options, WIDE_LIST } from "../form";
import type { RecipeDraft } from "../preview";
import type { Holding } from "./kind";
import { TypeSelect } from "./TypeSelect";

/** Fields from top to bottom. Those in a list of their own stand side by side. */
export type Layout = (ReactNode | ReactNode[])[];

export function Laid({ out }: { out: Layout }) {
  return out.map((each, index) => (
    <Fragment key={index}>
      {Array.isArray(each) ? (
        <div className="step-row">
          <Laid out={each} />
        </div>
      ) : (
        each
      )}
    </Fragment>
  ));
}

export interface Binding<S> {
  value: S;
  onChange: (value: S) => void;
  /** Its `field` is the path below `value`. */
  fault?: { field: string; message: string };
  /** As they are before the step. */
  columns: Column[];
  /** A draft that gives the rows before the step. */
  before: RecipeDraft;
  takes?: Holding;
  /** In a list's rows, labels are only read out. */
  bare?: boolean;
}

type Key<S, T> = { [K in keyof S]: S[K] extends T ? K : never }[keyof S] & string;
type Entry<S, K extends keyof S> = S[K] extends (infer E)[] ? E : never;

interface Extras {
  /** What a blank field stands for. Without it the field is wanted, and a new step starts there. */
  blank?: string;
  example?: string;
  description?: ReactNode;
  wanted?: boolean;
  /** Texts to choose from, each with a remark. */
  offers?: Map<string, string>;
  code?: boolean;
}

interface ListLook<E> {
  noun: string;
  blank: E;
  label?: string;
  /** How many must stay. */
  least?: number;
  /** Whether each entry is a box of several lines. */
  boxed?: boolean;
  /** Beside the button that adds one. */
  more?: ReactNode;
}

export class Fields<S> {
  constructor(readonly bound: Binding<S>) {}

  private get<T>(key: keyof S) {
    return this.bound.value[key] as T;
  }

  set(fields: Partial<S>) {
    this.bound.onChange({ ...this.bound.value, ...fields });
  }

  private put(key: keyof S, value: unknown) {
    this.set({ [key]: value } as Partial<S>);
  }

  readonly errorAt: ErrorAt = (field) => {
    const { fault } = this.bound;
    return [fault?.field, fault?.field.replace(/\.\d+$/, "")].includes(field)
      ? fault?.message
      : undefined;
  };

  private common(key: string, label: string, wanted = false) {
    return {
      [this.bound.bare ? "aria-label" : "label"]: label,
      error: this.errorAt(key),
      "data-wanted": wanted || undefined,
    };
  }

  /** The fields of a part. Its faults lie below `path`. */
  private part<E>(path: string, value: E, onChange: (next: E) => void, bare?: boolean) {
    const { fault } = this.bound;
    const below = fault?.field.startsWith(`${path}.`)
      ? { ...fault, field: fault.field.slice(path.length + 1) }
      : undefined;
    return new Fields<E>({ ...this.bound, value, onChange, fault: below, bare });
  }

  within<K extends keyof S & string>(key: K) {
    return this.part(key, this.bound.value[key], (next) => this.put(key, next), true);
  }

  unlabelled() {
    return new Fields({ ...this.bound, bare: true });
  }

  /** For a field on which other settings depend. */
  adjusting(adjust: (value: S) => S) {
    return new Fields<S>({ ...this.bound, onChange: (next) => this.bound.onChange(adjust(next)) });
  }

  typeOf(name: string) {
    return this.bound.columns.find((each) => each.name === name)?.type ?? "";
  }

  private offered(chosen: string[], takes: Holding | null | undefined) {
    return {
      columns: this.bound.columns.filter(
        (each) => !takes || takes.fits(each) || chosen.includes(each.name),
      ),
      nothingFoundMessage: takes?.none ?? "No such column",
    };
  }

  column(key: Key<S, string>, label = "Column") {
    const value = this.get<string>(key);
    return (
      <ColumnSelect
        {...this.common(key, label, !value)}
        {...this.offered([value], this.bound.takes)}
        value={value}
        onChange={(name) => this.put(key, name)}
      />
    );
  }

  columns(key: Key<S, string[] | null>, label = "Columns", extras: Extras & { any?: true } = {}) {
    const value = this.get<string[] | null>(key) ?? [];
    return (
      <ColumnsSelect
        {...this.common(key, label, !value.length && !extras.blank)}
        {...this.offered(value, extras.any ? null : this.bound.takes)}
        placeholder={extras.blank}
        description={extras.description}
        value={value}
        onChange={(names) => this.put(key, names)}
      />
    );
  }

  private input(key: keyof S & string, label: string, extras: Extras, blank: "" | null) {
    const { offers, description } = extras;
    const value = scalarText(this.get<Scalar>(key));
    const props = {
      ...this.common(key, label, extras.wanted ?? (!value && !extras.blank)),
      ...{ value, description },
      // White space matters here, and would not show.
      rightSection: /^ +$/.test(value) && (
        <Text size="xs">{value.length > 1 ? "spaces" : "a space"}</Text>
      ),
      rightSectionWidth: 64,
      placeholder: extras.blank ?? extras.example,
      classNames: { input: extras.code ? "mono" : undefined },
      autoComplete: "off",
      spellCheck: false,
    };
    const put = (text: string) => this.put(key, text || blank);
    if (!offers) return <TextInput {...props} onChange={(event) => put(event.target.value)} />;
    return (
      <Autocomplete
        {...props}
        data={[...offers.keys()]}
        filter={offers.has(value) ? ({ options }) => options.slice(0, 100) : undefined}
        limit={100}
        comboboxProps={{ ...WIDE_LIST, width: 340 }}
        renderOption={({ option }) => (
          <Group justify="space-between" wrap="nowrap" w="100%" gap="md">
            <span className="ellipsis">{option.value}</span>
            <span className="ellipsis muted">{offers.get(option.value)}</span>
          </Group>
        )}
        onChange={put}
      />
    );
  }

  text(key: Key<S, string>, label: string, extras: Extras = {}) {
    return this.input(key, label, extras, "");
  }

  /** A number, a date or any other single value. Blank is null. */
  given(key: Key<S, Scalar>, label: string, extras: Extras = {}) {
    return this.input(key, label, extras, null);
  }

  /** The name of the column that a step writes, which may be an old one. */
  output(key: Key<S, string>, blank?: string) {
    const old = this.typeOf(this.get<string>(key));
    const description = old && !this.errorAt(key) && "It replaces the column of this name";
    return this.text(key, "Output column", { blank, description });
  }

  tags(key: Key<S, Scalar[]>, label: string, { blank, description }: Extras = {}) {
    const value = this.get<Scalar[]>(key).map(scalarText);
    return (
      <TagsInput
        {...this.common(key, label, !value.length && !blank)}
        {...{ value, description }}
        placeholder={value.length ? undefined : (blank ?? "Type one and press Enter")}
        splitChars={[]}
        isDuplicate={(text, texts) => texts.includes(text)}
        onChange={(texts) => this.put(key, texts)}
      />
    );
  }

  choice<K extends Key<S, string>>(key: K, label: string, labels: Record<S[K] & string, string>) {
    return (
      <Select
        {...this.common(key, label)}
        data={options(labels)}
        maxDropdownHeight={300}
        value={this.get<string>(key)}
        onChange={(next) => this.put(key, next)}
      />
    );
  }

  choices<K extends Key<S, string[]>>(
    key: K,
    label: string,
    labels: Record<Entry<S, K> & string, string>,
  ) {
    const { error } = this.common(key, label);
    return (
      <Checkbox.Group
        {...{ label, error }}
        value={this.get<string[]>(key)}
        onChange={(chosen) =>
          this.put(
            key,
            Object.keys(labels).filter((each) => chosen.includes(each)),
          )
        }
      >
        <div className="step-choices">
          {options(labels).map((each) => (
            <Checkbox key={each.value} size="xs" {...each} />
          ))}
        </div>
      </Checkbox.Group>
    );
  }

  check(key: Key<S, boolean>, label: string) {
    return (
      <Checkbox
        label={label}
        error={this.errorAt(key)}
        checked={this.get<boolean>(key)}
        onChange={(event) => this.put(key, event.target.checked)}
      />
    );
  }

  type(key: Key<S, string>, label: string, extras: { blank?: string; numbers?: true } = {}) {
    const value = this.get<string>(key);
    return (
      <TypeSelect
        {...this.common(key, label, !value && !extras.blank)}
        {...{ value, ...extras }}
        onChange={(type) => this.put(key, type)}
      />
    );
  }

  onMisfit(this: Fields<S & { on_misfit: "fail" | "set_null" }>) {
    const labels = { fail: "Stop with an error", set_null: "Leave the cell empty, and count it" };
    return (this as unknown as Fields<{ on_misfit: keyof typeof labels }>).choice(
      "on_misfit",
      "If a value does not fit",
      labels,
    );
  }

  formula(key: Key<S, string>, label = "Formula") {
    return (
      <FormulaField
        label={label}
        columns={this.bound.columns}
        placeholder="round(price * quantity, 2)"
        value={this.get<string>(key)}
        error={this.errorAt(key)}
        onChange={(formula) => this.put(key, formula)}
      />
    );
  }

  conditions(this: Fields<S & Conditions>, lead: ReactNode) {
    const { value, columns } = this.bound;
    const onChange = (next: Conditions) => this.bound.onChange({ ...value, ...next });
    return (
      <>
        <Group gap={8} wrap="nowrap" fz="sm">
          {lead}
          {value.conditions.length > 1 && <MatchSelect {...{ value, onChange }} />}
        </Group>
        <ConditionList {...{ value, onChange, columns }} errorAt={this.errorAt} />
      </>
    );
  }

  /** Between fields that stand side by side. With `wide`, it takes as much room as one. */
  word(text: string, wide = false) {
    return <span className={wide ? "word wide ellipsis" : "word"}>{text}</span>;
  }

  note(text: ReactNode) {
    return (
      <Text size="xs" c="dimmed">
        {text}
      </Text>
    );
  }

  private rows<E>(key: keyof S & string, look: ListLook<E>, row: (index: number) => ReactNode) {
    const { noun, label, least = 1 } = look;
    const entries = this.get<E[]>(key);
    const { fault } = this.bound;
    const Entry = look.boxed ? Box : Fragment;
    return (
      <Stack gap={6}>
        {label && <Input.Label labelElement="div">{label}</Input.Label>}
        {entries.map((_, index) => (
          <Entry key={index}>
            <FieldRow>
              <Stack gap={6} flex={1} miw={0}>
                {row(index)}
              </Stack>
              {entries.length > least && (
                <RemoveButton
                  label={`Remove ${noun}`}
                  onClick={() => this.put(key, without(entries, index))}
                />
              )}
            </FieldRow>
          </Entry>
        ))}
        {fault?.field === key && <Input.Error>{fault.message}</Input.Error>}
        <Group gap={4}>
          <AddButton
            label={`Add ${noun}`}
            onClick={() => this.put(key, [...entries, look.blank])}
          />
          {look.more}
        </Group>
      </Stack>
    );
  }

  list<K extends Key<S, object[]>>(
    key: K,
    look: ListLook<Entry<S, K>>,
    form: (fields: Fields<Entry<S, K>>, entry: Entry<S, K>, index: number) => Layout,
  ) {
    const entries = this.get<Entry<S, K>[]>(key);
    return this.rows(key, look, (index) => {
      const entry = entries[index] as Entry<S, K>;
      const onChange = (next: Entry<S, K>) => this.put(key, entries.with(index, next));
      return <Laid out={form(this.part(`${key}.${index}`, entry, onChange, true), entry, index)} />;
    });
  }

  /** One entry of a list of texts, which grows to `length` as it is edited. */
  textAt(key: Key<S, string[]>, index: number, label: string, extras: Extras, length?: number) {
    const stored = this.get<string[]>(key);
    const texts = Array.from({ length: length ?? stored.length }, (_, at) => stored[at] ?? "");
    const at = String(index);
    const onChange = (next: Record<string, string>) =>
      this.put(key, texts.with(index, next[at] ?? ""));
    return this.part(key, { [at]: texts[index] ?? "" }, onChange, true).text(at, label, extras);
  }

  texts(
    key: Key<S, string[]>,
    look: Omit<ListLook<string>, "blank">,
    extras: (n: number) => Extras,
  ) {
    return this.rows(key, { ...look, blank: "" }, (index) =>
      this.textAt(key, index, `${look.noun} ${index + 1}`, extras(index + 1)),
    );
  }
}

function Box({ children }: { children: ReactNode }) {
  return (
    <Paper withBorder p={8} bg="var(--canvas)">
      {children}
    </Paper>
  );
}
