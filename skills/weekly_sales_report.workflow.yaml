# yaml-language-server: $schema=../docs/workflow.schema.json
name: weekly_sales_report
description: >-
  Runs the whole weekly sales routine: reads sales and stock, writes the report and posts it to the group.
  Use when all of that is wanted. Not for one figure or a personal report. Returns each step's result.
examples:
  - turn last week's sales into a report and send it to the team
  - run the Monday sales roundup for the channel
  - 把上周的销售数据做成销售周报发到群里
notFor:
  - write my weekly report
  - 写一份我的周报
  - how to improve at sales
  - 销售工作有什么心得
parameters:
  type: object
  properties:
    period: { type: string, default: last week, description: The week to report on. }
    admin:
      {
        type: string,
        format: email,
        default: admin@example.com,
        description: Who is told if data is missing.,
      }
  additionalProperties: false

steps:
  - parallel:
      - skill: query_sales
        arguments:
          period: ${input.period}
        onError: continue
      - skill: query_inventory
        onError: continue

  - if: exists(query_sales) && exists(query_inventory) && query_sales.complete
    then:
      - skill: generate_weekly_report
        arguments:
          period: ${query_sales.period.from} to ${query_sales.period.to}
          done:
            - ${query_sales.notice}
            - Sold ${query_sales.units} units, for USD ${query_sales.revenue}
            - ${join(query_sales.breakdown, '; ')}
          risks: ${query_inventory.warnings}
      - skill: send_chat_message
        arguments:
          text: ${generate_weekly_report.markdown}
    else:
      - skill: send_email
        arguments:
          to: ["${input.admin}"]
          subject: The sales report for ${input.period} was not sent
          body: >-
            The data is incomplete: the period is not over, or a query failed.
            ${error(query_sales)} ${error(query_inventory)}
